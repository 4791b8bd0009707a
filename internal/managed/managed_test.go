package managed

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"howett.net/plist"

	"github.com/mcpextension/mcp-extension/protocol"
)

var chrome = Vendor{Folder: "opt/chrome", Domain: "com.google.Chrome"}

func TestWhatPoliciesForbid(t *testing.T) {
	for policies, want := range map[string]string{
		`{"HomepageLocation": "x", "DeveloperToolsAvailability": 0, "NativeMessagingUserLevelHosts": true}`: "[]",
		`{"NativeMessagingBlocklist": ["*"], "NativeMessagingAllowlist": ["HOST"]}`:                         "[]",
		`{"ExtensionSettings": {"*": {"blocked_permissions": ["debugger"]}, "ID": {}}}`:                     "[]",
		`{"ExtensionInstallBlocklist": 7, "ExtensionSettings": [[]], "DisableScreenshots": {}}`:             "[]",
		`not JSON`: "[]",

		`{"ExtensionDeveloperModeSettings": 1, /* a comment */}`:                 "ExtensionDeveloperModeSettings forbids unpacked extensions",
		`{"ExtensionInstallBlocklist": ["*"]}`:                                   "ExtensionInstallBlocklist forbids unpacked extensions",
		`{"ExtensionSettings": {"ID": {"installation_mode": "removed"}}}`:        "ExtensionSettings forbids unpacked extensions",
		`{"ExtensionSettings": {"*": {"blocked_permissions": ["debugger"]}}}`:    "(blocked_permissions) forbids unpacked extensions",
		`{"NativeMessagingBlocklist": ["HOST"]}`:                                 "NativeMessagingBlocklist forbids native messaging",
		`{"NativeMessagingUserLevelHosts": false}`:                               "NativeMessagingUserLevelHosts forbids native messaging",
		`{"DeveloperToolsAvailability": 2, "ExtensionDeveloperModeSettings": 0}`: "[the policy DeveloperToolsAvailability forbids the debugger]",
		// As the registry has them.
		`{"DisableScreenshots": 1}`: "DisableScreenshots forbids the debugger",
		`{"ExtensionSettings": "{\"*\": {\"runtime_blocked_hosts\": [\"x\"]}}"}`: "(runtime_blocked_hosts) forbids the debugger",
	} {
		text := strings.NewReplacer("HOST", protocol.HostName, "ID", protocol.ExtensionID).Replace(policies)
		root := fstest.MapFS{"etc/opt/chrome/policies/managed/a.json": {Data: []byte(text)}}
		if got := fmt.Sprint(chrome.readFiles("linux", root, "").Bans()); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", policies, got, want)
		}
	}
}

func TestAUsersProfileOnMacOSOutvotesTheMachines(t *testing.T) {
	file := func(format int, policies Policies) *fstest.MapFile {
		data, err := plist.Marshal(policies, format)
		if err != nil {
			t.Fatal(err)
		}
		return &fstest.MapFile{Data: data}
	}
	const dir = "Library/Managed Preferences/"
	root := fstest.MapFS{
		dir + "com.google.Chrome.plist":    file(plist.BinaryFormat, Policies{"ExtensionDeveloperModeSettings": 1, "DisableScreenshots": true}),
		dir + "me/com.google.Chrome.plist": file(plist.XMLFormat, Policies{"DisableScreenshots": false}),
	}
	if bans := chrome.readFiles("darwin", root, "me").Bans(); len(bans) != 1 || bans[0].Need != Unpacked {
		t.Errorf("got %v", bans)
	}
}
