package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpextension/mcp-extension/internal/persona"
)

func TestADeviceBeatsTheFileAndNotTheFlags(t *testing.T) {
	sandbox(t, map[string]string{"c.json": `{"browser": {"contextOptions": {"userAgent": "Robot", "hasTouch": false}}}`})
	page := mustLoad(t, "--config c.json --mobile --viewport-size 500x400").Session.Page
	want := persona.Screen{Width: 360, Height: 808, Scale: 3, Mobile: true, Touch: true}
	if page.Screen != want || page.Viewport.Width != 500 || !strings.Contains(page.Persona.UserAgent, "Pixel 10") {
		t.Errorf("got %+v", page)
	}
}

func TestABadPersonaIsRefused(t *testing.T) {
	sandbox(t, map[string]string{"c.json": `{"browser": {"contextOptions": {"geolocation": {"latitude": 1}}}}`})
	for line, want := range map[string]string{
		"--device=iphone15": "nearest are iPhone 15,", "--mobile --device=x": "contradict", "--locale=german!": "language tag",
		"--geolocation=91,0": "latitude", "--geolocation=1": "latitude", "--geolocation=NaN,1": "latitude", "--geolocation=1,2,-3": "accuracy",
		"--config=c.json": "two numbers", "--device-scale-factor=big": "0.1 to 10", "--screen-size=9": "a width and a height",
		"--extra-header=hunter2": "Name: value", "--extra-header=Host:a.test": "cannot set host",
		"launch --grant-permissions=flying": "choose from", "--grant-permissions=camera": "yours to give",
	} {
		checkRefused(t, line, want)
	}
}

func TestEachFormOfConfigMeansTheSame(t *testing.T) {
	sandbox(t, map[string]string{
		"plain.json": `{"capabilities": ["pdf", "vision"], "timeouts": {"action": 1234}, "tabGroup": false, "secrets": {"PIN": "0012#x"},
			"browser": {"contextOptions": {"viewport": {"width": 800, "height": 600}, "locale": "de-DE", "serviceWorkers": "block",
			"geolocation": {"latitude": 1.5, "longitude": 0}, "deviceScaleFactor": 2, "extraHTTPHeaders": {"X-Id": "12"}}}}`,
		"loose.jsonc": `// Mine
			{"capabilities": ["pdf", "vision",], /* ms */ "timeouts": {"action": 1234,}, "tabGroup": false, "secrets": {"PIN": "0012#x"},
			"browser": {"contextOptions": {"viewport": "800x600", "locale": "de_de", "serviceWorkers": "block",
			"geolocation": "1.5,0,0", "deviceScaleFactor": 2, "extraHTTPHeaders": {"X-Id": "12"}}},} // The end`,
		"sections.ini": "\ufeff; Mine\r\ncapabilities[] = pdf\r\ncapabilities[] = vision\r\ntabGroup = FALSE\r\n\r\n[timeouts]\r\n" +
			"action = 1234 ; ms\r\n[secrets]\r\nPIN = 0012#x\r\n[browser.contextOptions]\r\nviewport = 800x600\r\nlocale = \"de-DE\"\r\n" +
			"serviceWorkers = block\r\ngeolocation.latitude = 1.5\r\ngeolocation.longitude = 0\r\ndeviceScaleFactor = 2\r\n" +
			"[browser.contextOptions.extraHTTPHeaders]\r\nX-Id = 12",
		"dotted.conf": "capabilities = pdf, vision\ntimeouts.action=1234\t; ms\ntabGroup=false\nsecrets.NONE = ; yet\n" +
			"secrets.PIN='0012#x'\n[browser]\n" +
			"contextOptions.viewport.width=800\ncontextOptions.viewport.height=600\ncontextOptions.locale=de-DE\n" +
			"contextOptions.serviceWorkers=block\ncontextOptions.geolocation=1.5,0\ncontextOptions.deviceScaleFactor=2\n" +
			"contextOptions.extraHTTPHeaders.X-Id=12\n",
	})
	meaning := func(name string) []any {
		c := mustLoad(t, "--config "+name)
		return []any{c.Warnings, c.Tools.Capabilities, c.Session.Page, c.Session.Group, c.Session.Secrets, c.Session.Headers}
	}
	want := meaning("plain.json")
	for _, name := range []string{"loose.jsonc", "sections.ini", "dotted.conf"} {
		if diff := cmp.Diff(want, meaning(name)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestABadINIFileGetsItsCause(t *testing.T) {
	sandbox(t, nil)
	for content, want := range map[string]string{
		"[timeouts]\n\naction = soon":         `line 3: "timeouts.action" must be a whole number`,
		"cdpEndpoint: ws://u:pw@h":            `"cdpEndpoint" is followed by a colon`,
		"workspace =":                         "--workspace is empty",
		"saveSession = maybe":                 "true or false",
		"[timeouts\naction = 1":               "unclosed section",
		"timeouts = 1\n[timeouts]\naction= 1": "both as a value and as a section",
	} {
		write(t, "c.ini", content)
		checkRefused(t, "--config c.ini", want)
	}
}

func TestPathsStartFromTheConfigFile(t *testing.T) {
	sandbox(t, map[string]string{"both.js": "outer", "outer.js": "only outer"})
	if err := os.Mkdir("conf", 0o700); err != nil {
		t.Fatal(err)
	}
	write(t, "conf/both.js", "inner")
	write(t, "conf/c.json", `{"outputDir": "out", "browser": {"initScript": ["both.js", "outer.js"]}}`)
	c := mustLoad(t, "--config conf/c.json")
	if diff := cmp.Diff([]string{"inner", "only outer"}, c.Session.Page.InitScripts); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if want, _ := filepath.Abs("conf/out"); c.Tools.Output.Dir != want {
		t.Errorf("got %s, want %s", c.Tools.Output.Dir, want)
	}
}

func TestATildeInAFileIsTheHomeFolder(t *testing.T) {
	sandbox(t, nil)
	home := t.TempDir()
	t.Setenv("HOME", home)
	write(t, "c.json", `{"outputDir": "~/out"}`)
	if got := mustLoad(t, "--config c.json").Tools.Output.Dir; got != filepath.Join(home, "out") {
		t.Errorf("got %s", got)
	}
}
