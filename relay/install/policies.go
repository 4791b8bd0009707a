package install

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/managed"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/bridge"
	"github.com/mcpextension/mcp-extension/relay/browser"
	"github.com/mcpextension/mcp-extension/relay/discovery"
)

const (
	probeOperation = "probe"
	probePatience  = 15 * time.Second
	askTheAdmin    = "Show that to whoever manages the browser (chrome://policy lists its policies), or use one that is not managed"
)

// bansOn returns the policies of a browser that forbid one of the needs.
func bansOn(b Browser, needs ...managed.Need) []managed.Ban {
	return slices.DeleteFunc(familyOf(b).policies.Read().Bans(), func(ban managed.Ban) bool { return !slices.Contains(needs, ban.Need) })
}

// checkPolicies is broken only if no browser is left in which the extension could start.
func checkPolicies(home string) Check {
	const name = "policies"
	browsers := inUse(home)
	if !slices.ContainsFunc(browsers, isKnown) { // A folder of the user's own does not tell whose it is.
		browsers = slices.DeleteFunc(Browsers(), func(b Browser) bool { return !isInstalled(runtime.GOOS, b) })
	}
	var findings []string
	fix := askTheAdmin
	for _, b := range browsers {
		if bans := bansOn(b, managed.Unpacked, managed.NativeMessaging); isKnown(b) && len(bans) > 0 {
			if findings = append(findings, fmt.Sprintf("%s is managed, and %s", b.Name, bans[0])); bans[0].Need == managed.NativeMessaging {
				fix = askTheAdmin + ". `mcp-extension pair` needs no native messaging, if your organisation allows that"
			}
		}
	}
	switch {
	case len(findings) == 0:
		return good(name, "none on this machine keeps the extension from starting")
	case len(findings) < len(browsers) || len(discovery.Hosts(home)) > 0:
		return good(name, "%s", strings.Join(findings, "; "))
	default:
		return Check{Name: name, Detail: strings.Join(findings, "; "), Fix: fix}
	}
}

// checkDebugger has each profile attach to a blank tab. Only that shows a policy that came with the user's account.
func checkDebugger(ctx context.Context, hub *bridge.Hub, links []*bridge.Link) Check {
	const name = "debugger"
	for _, link := range links {
		err := probe(ctx, hub, link)
		failure := Check{Name: name, Detail: fmt.Sprintf("%s %.8s cannot attach to a tab: %v", link.Profile.Browser, link.Profile.ID, err)}
		switch {
		case err == nil:
			continue
		case errors.Is(err, protocol.CodeNotLeased):
			return good(name, "not tried, because the extension is from an earlier release")
		case errors.Is(err, protocol.CodeRestricted):
			failure.Fix = "Only a policy forbids that in a blank tab. " + askTheAdmin
			brand := Browser{Name: map[string]string{"msedge": "Edge", "brave": "Brave", "chromium": "Chromium"}[link.Profile.Browser]}
			if bans := bansOn(brand, managed.Debugger); len(bans) > 0 {
				failure.Fix = fmt.Sprintf("The browser is managed, and %s. %s", bans[0], askTheAdmin)
			}
		default:
			failure.Fix = "Press Reload on the extension's card in chrome://extensions, and run doctor again"
		}
		return failure
	}
	return good(name, "attached to a blank tab, ran a script there and closed it")
}

func probe(ctx context.Context, hub *bridge.Hub, link *bridge.Link) error {
	ctx, cancel := context.WithTimeoutCause(ctx, probePatience, errors.New("the extension did not answer"))
	defer cancel()
	session, err := hub.Begin(ctx, link, protocol.Identity{Client: "mcp-extension doctor"}, tabless{})
	if err != nil {
		return err
	}
	defer session.Leave()
	return session.Tab(0).Send("", probeOperation, nil).Wait(ctx, nil)
}

// tabless observes a session that is never admitted.
type tabless struct{}

func (tabless) TabAdded(browser.Tab, protocol.Tab) {}
func (tabless) TabRemoved(int)                     {}
func (tabless) Stopped()                           {}
