package launch

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/wire"
	"github.com/mcpextension/mcp-extension/relay/files"
)

// preferenceMark ends the lines of user.js that are written here. The user's own lines are kept, and come later so that they win.
const preferenceMark = " // mcp-extension"

func firefoxPreferences(downloads string) map[string]any {
	return map[string]any{
		"marionette.port": 0,
		// Firefox's own set for automation would also turn off protections that a profile with logins needs.
		"remote.prefs.recommended": false,
		// A command that a navigation cut off must not be run again in the next page.
		"remote.retry-on-abort": false,

		"browser.download.folderList":                           2,
		"browser.download.dir":                                  downloads,
		"browser.download.alwaysOpenPanel":                      false,
		"browser.download.open_pdf_attachments_inline":          false,
		"browser.download.always_ask_before_handling_new_types": false,
		"browser.http.blank_page_with_error_response.enabled":   true,
		"browser.tabs.unloadOnLowMemory":                        false,
		"dom.disable_open_during_load":                          false,
		"dom.successive_dialog_time_limit":                      0,
		"dom.input_events.security.minNumTicks":                 0, // Input just after a load is dropped otherwise.
		"dom.input_events.security.minTimeElapsedInMS":          0,
		"focusmanager.testmode":                                 true, // Pages keep the focus in a window that lacks it.
		"general.smoothScroll":                                  false,
		"mousewheel.allow_scrolling_more_than_one_page":         true,
		"network.manage-offline-status":                         false,

		// Prompts that nobody would answer.
		"browser.aboutwelcome.enabled":               false,
		"browser.sessionstore.resume_from_crash":     false,
		"browser.shell.checkDefaultBrowser":          false,
		"browser.startup.homepage_override.mstone":   "ignore",
		"browser.translations.automaticallyPopup":    false,
		"browser.warnOnQuit":                         false,
		"datareporting.policy.dataSubmissionEnabled": false,
		"signon.rememberSignons":                     false,
		"termsofuse.bypassNotification":              true,
		"toolkit.startup.max_resumed_crashes":        -1,

		// Work in the background that nobody asked for.
		"app.normandy.enabled":                     false,
		"browser.newtabpage.enabled":               false,
		"browser.newtab.preload":                   false,
		"browser.region.network.url":               "",
		"browser.topsites.contile.enabled":         false,
		"datareporting.healthreport.uploadEnabled": false,
		"datareporting.usage.uploadEnabled":        false,
		"dom.push.connection.enabled":              false,
		"network.captive-portal-service.enabled":   false,
		"network.connectivity-service.enabled":     false,
	}
}

// firefoxProxy returns the preferences for --proxy-server, if it was given.
func firefoxProxy(options Options) (map[string]any, error) {
	if options.Proxy == "" {
		return nil, nil
	}
	address := options.Proxy
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	unusable := errors.New("for Firefox, --proxy-server must be http://HOST:PORT or socks5://HOST:PORT, with no login")
	proxy, err := url.Parse(address)
	if err != nil || proxy.User != nil {
		return nil, unusable
	}
	port, err := strconv.Atoi(proxy.Port())
	uses := map[string][]string{"http": {"http", "ssl"}, "socks5": {"socks"}}[proxy.Scheme]
	if err != nil || uses == nil {
		return nil, unusable
	}
	preferences := map[string]any{"network.proxy.type": 1, "network.proxy.no_proxies_on": options.ProxyBypass}
	for _, use := range uses {
		preferences["network.proxy."+use], preferences["network.proxy."+use+"_port"] = proxy.Hostname(), port
	}
	return preferences, nil
}

func writeFirefoxPreferences(options Options, dirs folders) error {
	preferences := firefoxPreferences(dirs.downloads)
	proxy, err := firefoxProxy(options)
	if err != nil {
		return err
	}
	if maps.Copy(preferences, proxy); options.UserAgent != "" {
		preferences["general.useragent.override"] = options.UserAgent
	}
	var ours, earlier []string
	for _, name := range slices.Sorted(maps.Keys(preferences)) {
		ours = append(ours, fmt.Sprintf("user_pref(%q, %s);%s\n", name, wire.Encode(preferences[name]), preferenceMark))
	}
	err = rewriteLines(filepath.Join(dirs.profile, "user.js"), ours, func(line string) bool {
		marked := strings.HasSuffix(strings.TrimSpace(line), preferenceMark)
		if setting, _, _ := strings.Cut(line, ","); marked {
			earlier = append(earlier, setting+",")
		}
		return marked
	})
	if err != nil || len(earlier) == 0 {
		return errors.Join(err, os.MkdirAll(dirs.downloads, 0o700))
	}
	// Firefox has copied an earlier run's into prefs.js, where a proxy would outlive its flag.
	return rewriteLines(filepath.Join(dirs.profile, "prefs.js"), nil, func(line string) bool {
		return slices.ContainsFunc(earlier, func(setting string) bool { return strings.HasPrefix(line, setting) })
	})
}

// rewriteLines puts lines at the start of a file, which need not exist, and drops some of those that it has.
func rewriteLines(path string, first []string, drop func(line string) bool) error {
	text, err := files.ReadText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	kept := slices.DeleteFunc(slices.Collect(strings.Lines(string(text))), drop)
	return files.Replace(path, strings.NewReader(strings.Join(slices.Concat(first, kept), "")), 0o600)
}
