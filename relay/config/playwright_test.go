package config

import (
	_ "embed"
	"fmt"
	"strings"
	"testing"
)

//go:embed testdata/playwright-flags.txt
var playwrightFlags string

// effect prints what the other packages are given. What goes only to a browser or an endpoint is out of sight in Source.
func effect(c Config) string {
	c.Tools.Resolved, c.Session.Source = nil, nil
	return fmt.Sprintf("%+v", c)
}

func TestEveryPlaywrightFlagWorksOrIsRefused(t *testing.T) {
	sandbox(t, map[string]string{
		"config.json": `{"saveSession": true}`, "script.js": "1", "secrets.env": "A=b", "state.json": `{"cookies": []}`,
	})
	for line := range strings.Lines(playwrightFlags) {
		line, reason, refused := strings.Cut(strings.TrimSpace(line), " | ")
		if line[0] == '#' {
			continue
		}
		if refused {
			checkRefused(t, line, reason)
			continue
		}
		without, with := mustLoad(t, line[:strings.LastIndex(line, "--")]), mustLoad(t, line)
		isForSource := strings.HasPrefix(line, "launch") || strings.HasPrefix(line, "--cdp") ||
			strings.HasPrefix(line, "--endpoint") || line == "--extension"
		if fmt.Sprint(without.Tools.Resolved) == fmt.Sprint(with.Tools.Resolved) || !isForSource && effect(without) == effect(with) {
			t.Errorf("%s changes nothing", line)
		}
	}
}

func TestTheShownConfigHidesCredentials(t *testing.T) {
	sandbox(t, map[string]string{"c.json": `{"secrets": {"A": "hunter2"}}`})
	for _, line := range []string{
		"--config c.json --port 0 --token hunter2", "--cdp-endpoint ws://browser.test/?key=hunter2 --cdp-header Key:hunter2",
		"launch --proxy-server http://user:hunter2@proxy.test", "--headless --port 0 --token hunter2",
	} {
		c, err := load(t, line)
		if shown := fmt.Sprint(c.Tools.Resolved, err); strings.Contains(shown, "hunter2") {
			t.Errorf("%s shows %s", line, shown)
		}
	}
}
