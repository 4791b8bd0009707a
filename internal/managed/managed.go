// Package managed reads the policies that an administrator has set for a browser, and says which of them stand in the way.
// Policies that come from the cloud, with an account, leave nothing here to read.
package managed

import (
	"encoding/json"
	"slices"

	"github.com/mcpextension/mcp-extension/protocol"
)

// Need is something that the extension cannot do without.
type Need string

// The needs, in the order in which a new user meets them.
const (
	Unpacked        Need = "unpacked extensions"
	NativeMessaging Need = "native messaging"
	Debugger        Need = "the debugger"
)

// Ban is a policy that forbids a need.
type Ban struct {
	Need   Need
	Policy string
}

func (b Ban) String() string { return "the policy " + b.Policy + " forbids " + string(b.Need) }

// Policies are values by name, as JSON would give them.
type Policies map[string]any

// is takes 0 and 1 for false and true, as the registry does.
func (p Policies) is(name string, want float64) bool {
	return p[name] == want || want == 0 && p[name] == false || want == 1 && p[name] == true
}

func (p Policies) lists(name string, wanted ...string) bool {
	list, _ := p[name].([]any)
	return slices.ContainsFunc(list, func(entry any) bool { text, _ := entry.(string); return slices.Contains(wanted, text) })
}

// section returns a policy that is an object. The registry holds one as JSON text.
func (p Policies) section(name string) (section Policies) {
	if text, isText := p[name].(string); isText {
		_ = json.Unmarshal([]byte(text), &section) // The browser ignores a malformed one too.
		return section
	}
	section, _ = p[name].(map[string]any)
	return section
}

// Bans returns what the policies forbid.
func (p Policies) Bans() (bans []Ban) {
	settings := p.section("ExtensionSettings")
	all, own := settings.section("*"), settings.section(protocol.ExtensionID)
	blocked := func(s Policies) bool {
		return s["installation_mode"] == "blocked" || s["installation_mode"] == "removed"
	}
	inForce := own
	if own == nil {
		inForce = all
	}
	blockedHosts, _ := inForce["runtime_blocked_hosts"].([]any)
	for _, rule := range []struct {
		applies bool
		ban     Ban
	}{
		{p.is("ExtensionDeveloperModeSettings", 1), Ban{Unpacked, "ExtensionDeveloperModeSettings"}},
		{p.is("DeveloperToolsAvailability", 2) && p["ExtensionDeveloperModeSettings"] == nil, Ban{Unpacked, "DeveloperToolsAvailability"}},
		// With all extensions blocked, Load unpacked is off even for one on the allowlist.
		{p.lists("ExtensionInstallBlocklist", "*", protocol.ExtensionID), Ban{Unpacked, "ExtensionInstallBlocklist"}},
		{blocked(all) || blocked(own), Ban{Unpacked, "ExtensionSettings"}},
		{p.is("NativeMessagingUserLevelHosts", 0), Ban{NativeMessaging, "NativeMessagingUserLevelHosts"}},
		{p.lists("NativeMessagingBlocklist", "*", protocol.HostName) && !p.lists("NativeMessagingAllowlist", protocol.HostName),
			Ban{NativeMessaging, "NativeMessagingBlocklist"}},
		// An extension that asks for a blocked permission is not loaded at all.
		{inForce.lists("blocked_permissions", "nativeMessaging", "debugger"), Ban{Unpacked, "ExtensionSettings (blocked_permissions)"}},
		{p.is("DeveloperToolsAvailability", 2), Ban{Debugger, "DeveloperToolsAvailability"}},
		{p.is("DisableScreenshots", 1), Ban{Debugger, "DisableScreenshots"}},
		{len(blockedHosts) > 0, Ban{Debugger, "ExtensionSettings (runtime_blocked_hosts)"}},
	} {
		if rule.applies {
			bans = append(bans, rule.ban)
		}
	}
	return bans
}
