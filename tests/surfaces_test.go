package tests

import (
	"fmt"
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
