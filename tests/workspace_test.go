package tests

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheWorkspaceFlagConfinesFiles(t *testing.T) {
	d := newDesktop(t, nil)
	narrow := filepath.Join(scratch(t), "new")
	a := d.agent("editor", "--workspace", narrow)
	wait := a.start("snapshot", args{"filename": "page.md"})
	d.approvalSays("It can upload and overwrite files in " + narrow)
	d.press(approval, "Inbox", "Always allow")
	wait().ok().lacks("replaced")
	readFile(t, narrow+"/page.md").has("Hello Ada")
	a.call("snapshot", args{"filename": "page.md"}).has("at page.md already, and it was replaced")
	a.fails("snapshot", args{"filename": d.workspace + "/page.md"}).has("outside the workspace")

	d.cli("grants", "add", "--client", "mcp-extension do", d.url)
	outside := writeFile(t, d.workspace+"/a.txt", "a")
	d.tryCLI("do", "--workspace", narrow, "open; upload input "+outside).refused().has("outside the workspace (" + narrow)
	for _, bad := range []string{"", outside, narrow + "/no/parent"} {
		d.tryCLI("--workspace", bad).refused().has("--workspace", "name a folder")
	}
}

func (d *desktop) approvalSays(part string) {
	d.t.Helper()
	eventually(d.t, "the question showing", func() bool { return d.eval(approval, "!form.hidden").s == "true" })
	d.eval(approval, "document.body.innerText").has(part)
}

func TestAWideWorkspaceIsSaidPlainly(t *testing.T) {
	d := newDesktop(t, nil)
	eventually(t, "the link", func() bool { return !d.tryCLI("doctor").failed })
	d.cli("doctor").has("ok      files:", "the files in "+d.workspace)
	d.env = []string{"HOME=" + d.workspace}
	for flag, files := range map[string]string{
		"--extension":                      "any file in your home folder",
		"--workspace=~":                    "any file in your home folder",
		"--workspace=/":                    "any of your files on this computer",
		"--allow-unrestricted-file-access": "any of your files on this computer",
	} {
		d.cli("doctor", flag).has("WARNING files:", files)
		wait := d.agent("editor", flag).start("snapshot", nil)
		d.approvalSays(files)
		d.press(approval, "Deny")
		wait().refused().has("denied")
	}
}

func TestOnlyTheSessionsOwnDownloadsCanBeUploaded(t *testing.T) {
	d := newDesktop(t, pages{
		"/up":   `<input type="file" onchange="report(files[0].name + ' ' + files[0].size)"><a href="/rows">Rows</a> <a href="/key">Key</a>`,
		"/rows": attachment("rows.csv", "a,b"), "/key": attachment("site.pem", "key"),
	})
	a := d.onInbox("Always allow")
	a.open(d.url + "/up")
	download := func(link string) string { a.click(link); return a.do("downloads wait").find(`savePath: (.*)`) }
	upload := func(a agent, path string) result {
		return a.try("tool", args{"command": []string{"upload", "input[type=file]", path}})
	}
	rows := download("Rows")
	upload(a, rows).ok()
	d.saw("rows.csv 3")
	a.call("run_code_unsafe", args{"code": "page => page.locator('input[type=file]').setInputFiles('" + rows + "')"})
	a.fails("snapshot", args{"filename": rows}).has("outside the workspace")
	upload(a, download("Key")).refused().has("sensitive")
	upload(a, writeFile(t, filepath.Dir(rows)+"/tax.csv", "a,b")).refused().has("outside the workspace")

	other := d.agent("editor")
	other.open(d.url + "/up")
	upload(other, rows).refused().has("outside the workspace")
	must(0, os.Remove(rows))
	upload(a, writeFile(t, rows, "c,d")).refused().has("outside the workspace")
}

func TestNoReadOnlyToolTakesAFileToWrite(t *testing.T) {
	r := startRelay(binary, "tests", scratch(t), scratch(t), allCaps)
	defer r.session.Close()
	readOnly := 0
	for _, tool := range must(r.session.ListTools(t.Context(), nil)).Tools {
		if !tool.Annotations.ReadOnlyHint {
			continue
		}
		if readOnly++; tool.InputSchema.(args)["properties"].(args)["filename"] != nil {
			t.Errorf("%s is marked read-only, and can overwrite a file", tool.Name)
		}
	}
	if readOnly == 0 {
		t.Error("no tool is marked read-only")
	}
}
