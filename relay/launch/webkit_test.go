package launch

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestWebKitSaysWhatItLacks(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for _, c := range []struct {
		system  webKitOn
		options Options
		want    string
	}{
		{"linux", Options{}, "apt install webkit2gtk-driver"},
		{"linux", Options{Executable: "/bin/sh", Headless: true}, "apt install xvfb"},
		{"linux", Options{UserDataDir: "profile"}, "leave out --user-data-dir"},
		{"linux", Options{Proxy: "ftp://host"}, "--proxy-server must be like"},
		{"darwin", Options{}, "/usr/bin/safaridriver"},
		{"darwin", Options{Headless: true}, "--headless does not work with Safari"},
		{"darwin", Options{UserAgent: "x"}, "do not work with Safari"},
		{"windows", Options{}, "for Windows"},
	} {
		if _, err := c.system.find(c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s, %+v: got %v, want %q", c.system, c.options, err, c.want)
		}
	}
}

func TestWebKitCapabilities(t *testing.T) {
	for _, c := range []struct {
		system  webKitOn
		options Options
		want    string
	}{
		{"darwin", Options{IgnoreHTTPSErrors: true}, `{"acceptInsecureCerts":true,"browserName":"safari"}`},
		{"linux", Options{UserAgent: "A b"}, `{"webkitgtk:browserOptions":{"args":["--user-agent=A b","--automation"]}}`},
		{"linux", Options{Proxy: "p:1", ProxyBypass: "a, b"},
			`{"proxy":{"httpProxy":"p:1","noProxy":["a","b"],"proxyType":"manual","sslProxy":"p:1"}}`},
	} {
		if got, err := json.Marshal(c.system.capabilities(c.options)); err != nil || string(got) != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.system, got, err, c.want)
		}
	}
}
