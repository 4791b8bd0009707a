package tests

import (
	"fmt"
	"image"
	"image/color"
	"net/http"
	"net/url"
	"path/filepath"
	"testing"
)

const nextButton = `<button onclick="report('next')">Next</button>`

func TestPrintingIsStoppedOnlyWhileTheAgentActs(t *testing.T) {
	a, s := visit(t, pages{
		"/": `<script>onbeforeprint = () => report('printed')</script><iframe srcdoc="receipt"></iframe>
			<button onclick="print()">Page</button> <button onclick="frames[0].print()">Frame</button>
			<button onclick="document.body.appendChild(document.createElement('iframe')).contentWindow.print()">New frame</button>
			<button onclick="setInterval(() => String(print).includes('print') && report('restored'), 50)">Watch</button>`,
		"/view": `<body onload="print()">`,
	})
	for _, button := range []string{`"Page"`, `"Frame"`, `"New frame"`} {
		a.click(button).has("asked to print")
	}
	a.click(`"Watch"`).lacks("asked to print")
	eventually(t, "the page getting its own print back", func() bool { return s.count("restored") > 0 })
	a.open(s.url + "/view").has("asked to print")
	s.neverSaw("printed")
}

func TestOtherApplicationsAndTheFullScreenAreToldOf(t *testing.T) {
	d := headedDesktop(t, pages{"/": nextButton + `<a href="made-up:1">Link</a> <a href="made-up:2" target="_blank">Window</a>
		<button onclick="window.open('made-up:3')">Script</button> <button onclick="document.body.requestFullscreen()">Present</button>
		<button onclick="document.body.append(Object.assign(document.createElement('iframe'), { src: 'made-up:4' }))">Frame</button>`})
	a := d.onInbox("Allow once")
	a.call("tabs", args{"action": "new", "url": d.url})
	a.click(`"Present"`).has("full screen and the browser refused")
	a.call("tabs", args{"action": "select", "index": 0})
	a.open(d.url)
	for _, control := range []string{`"Link"`, `"Window"`, `"Script"`} {
		a.click(control).has("another application", "made-up:", "stopped")
	}
	a.click(`"Next"`)
	d.saw("next")
	a.try("click", a.at(`"Frame"`)).has("dialog about opening another application")
}

var membersOnly = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
	if user, password, _ := r.BasicAuth(); user == "ada" && password == "horse:staple" {
		fmt.Fprintf(w, "<html><h1>Welcome %s, %s</h1>", password, r.Header.Get("Authorization"))
		return
	}
	w.Header().Set("WWW-Authenticate", `Basic realm="members"`)
	w.WriteHeader(http.StatusUnauthorized)
})

func loginName(origin string) string {
	address := must(url.Parse(origin))
	return "http-auth." + address.Hostname() + "_" + address.Port()
}

func TestASignInDialogIsNamed(t *testing.T) {
	d := headedDesktop(t, pages{"/members": membersOnly, "/": nextButton + `<button onclick="fetch('/members')">Load</button>`})
	a := d.onInbox("Allow once")
	a.open(d.url)
	a.click(`"Load"`)
	eventually(t, "the dialog", func() bool { return a.try("click", a.at(`"Next"`)).failed })
	a.fails("press_key", args{"key": "a"}).has("did not reach the page", "sign-in dialog", loginName(d.url))
	a.try("navigate", args{"url": d.url + "/members"}).has("sign-in dialog")
	a.open(d.url).lacks("sign-in dialog")
}

func TestASecretAnswersTheSignInOfAnApprovedSiteOnly(t *testing.T) {
	d := newDesktop(t, pages{"/members": membersOnly, "/": `<a href="$OTHER/members">Elsewhere</a>`})
	secrets := loginName(d.url) + "=ada:horse:staple\n" + loginName(d.other) + "=ada:horse:staple"
	a := d.onInbox("Allow once", "--secrets="+writeFile(t, scratch(t)+"/secrets.env", secrets))
	a.open(d.url+"/members").has("Welcome <password>, Basic <password>").lacks("horse", "sign-in dialog")
	a.open(d.url)
	a.click(`"Elsewhere"`).has("sign-in dialog")
}

func TestAFilePickerTakesAnUpload(t *testing.T) {
	a, s := visit(t, pages{"/": `<button onclick="pick()">Import</button> <button onclick="showDirectoryPicker()">Folder</button><script>
		const read = async ([handle]) => report([handle instanceof FileSystemFileHandle, handle.name, await (await handle.getFile()).text()]);
		const pick = () => showOpenFilePicker().then(read, error => report(error.name))</script>`})
	path := writeFile(t, filepath.Join(a.workspace, "in.txt"), "hello")
	a.click(`"Import"`).has("File chooser")
	a.fails("file_upload", args{"paths": []string{path, path}}).has("one file only")
	a.call("file_upload", args{"paths": []string{path}}).lacks("File chooser")
	s.saw("true,in.txt,hello")
	a.click(`"Import"`)
	a.call("file_upload", nil)
	s.saw("AbortError")
	a.click(`"Folder"`).has("Only the user can choose")
}

func TestADroppedFileHasAnEntryAndAHandle(t *testing.T) {
	a, s := visit(t, pages{"/": `<p id="zone" ondragover="return false">Drop here</p><script>
		zone.ondrop = event => {
			event.preventDefault();
			const [item] = event.dataTransfer.items, entry = item.webkitGetAsEntry();
			entry.file(async file => report([entry.isFile, entry.fullPath, await file.text()]));
			item.getAsFileSystemHandle().then(async handle => report([handle.kind, await (await handle.getFile()).text()]));
		}</script>`})
	a.call("drop", args{"target": "#zone", "paths": []string{writeFile(t, filepath.Join(a.workspace, "in.txt"), "hello")}})
	s.saw("true,/in.txt,hello")
	s.saw("file,hello")
}

// redPDF has one red page. Viewers rebuild the table of offsets that it lacks.
const redPDF = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 900 900]/Contents 4 0 R>> endobj
4 0 obj <</Length 25>> stream
1 0 0 rg 0 0 900 900 re f
endstream endobj
trailer <</Root 1 0 R>>`

func TestAPDFIsSeenOnlyFromAnApprovedSite(t *testing.T) {
	d := newDesktop(t, pages{
		"/red.pdf": answer(200, redPDF, "Content-Type", "application/pdf"),
		"/":        `<body style="margin: 0"><embed src="$OTHER/red.pdf" width=400 height=400><embed src="/red.pdf" width=400 height=400>`,
	})
	a := d.onInbox("Allow once", "--timeout-action=20000")
	showsRed := func(x, y int) (picture image.Image) {
		eventually(t, "the PDF being drawn", func() bool {
			picture = a.call("take_screenshot", nil).has("PDF").picture()
			return colorAt(picture, x, y) == colorAt(image.NewUniform(color.RGBA{R: 255, A: 255}), 0, 0)
		})
		return picture
	}
	a.open(d.url + "/red.pdf")
	showsRed(600, 300)
	a.snapshot().has("This page is a PDF").lacks("not approved")
	a.open(d.url)
	if picture := showsRed(600, 200); colorAt(picture, 200, 200) != colorAt(picture, 900, 500) {
		t.Errorf("the PDF of a site with no grant shows as %s", colorAt(picture, 200, 200))
	}
}

func TestAFrameThatKeepsComingBackDoesNotCostTheTab(t *testing.T) {
	for name, script := range map[string]string{
		"on focus":           `addEventListener('focusin', () => { menu().src = address })`,
		"on each key":        `addEventListener('input', () => { menu().src = address })`,
		"when it is removed": `let frame; setInterval(() => { if (!frame?.isConnected) (frame = menu()).contentWindow.location = address }, 10)`,
	} {
		t.Run(name, func(t *testing.T) {
			d := bareDesktop(t, pages{"/login": `<form onsubmit="report(user.value + ' ' + pass.value); return false">
				<input id="user"><input id="pass" type="password"><button>Go</button>`})
			other := scratch(t)
			writeFile(t, other+"/menu.html", "Saved logins")
			writeFile(t, other+"/content.js", `const address = chrome.runtime.getURL('menu.html');
				const shadow = document.body.appendChild(document.createElement('div')).attachShadow({ mode: 'closed' });
				const menu = () => shadow.appendChild(document.createElement('iframe'));`+script)
			writeFile(t, other+"/manifest.json", `{"manifest_version": 3, "name": "passwords", "version": "1",
				"content_scripts": [{"matches": ["http://*/login"], "js": ["content.js"]}],
				"web_accessible_resources": [{"resources": ["menu.html"], "matches": ["<all_urls>"]}]}`)
			d.flags = append(d.flags, "--load-extension="+filepath.Join(d.home, "extension")+","+other)
			d.setUp()
			a := d.onInbox("Allow once")
			a.call("tabs", args{"action": "new", "url": d.url + "/login"})
			a.call("click", args{"target": "#user"})
			a.call("type", args{"target": "#user", "text": "ada", "slowly": true})
			a.call("type", args{"target": "#pass", "text": "pw", "submit": true})
			d.saw("ada pw")
		})
	}
}
