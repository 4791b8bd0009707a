package tests

import "testing"

const echoingField = `<input id="u" oninput="report(value)"><p id="o"></p>`

func TestSecretsAndPasswordsStayHiddenUnderEscapes(t *testing.T) {
	a := launch(t, "--secrets="+writeFile(t, scratch(t)+"/secrets.env", `my-login="CORP\ada <é> & \"co\""`))
	s := serve(t, pages{"/": echoingField + `<input id="p" type="password">`})
	a.open(s.url)
	a.call("type", args{"target": "#u", "text": "my-login"}).lacks("### Events")
	s.saw(`CORP\ada <é> & "co"`)
	a.call("type", args{"target": "#p", "text": `horse "&" 100%`})
	a.eval(`() => [u, p].map(({ value }) => {
		const json = JSON.stringify, html = text => (o.textContent = text, o.innerHTML);
		return [json(json(value)), html(value), encodeURI(value), encodeURIComponent(html(json(value))), json(html(encodeURI(value)))];
	})`).has("<secret>my-login</secret>", "<password>").lacks("CORP", "horse")
	a.call("type", args{"target": "#u", "text": "MY-LOGIN"}).has("No secret has exactly that name")
}

func TestAnEmptySecretsFileIsRemarkedOn(t *testing.T) {
	a := launch(t, "--secrets="+writeFile(t, scratch(t)+"/secrets.env", ""))
	a.open(serve(t, pages{"/": echoingField}).url)
	a.call("type", args{"target": "#u", "text": "PASSWORD"}).has("The secrets file is empty")
}
