package cdp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/persona"
	"github.com/mcpextension/mcp-extension/protocol"
)

// ApplyPersona implements driver.Impersonator.
func (t *Tab) ApplyPersona(ctx context.Context) error {
	processes := t.follower.Processes()
	t.locked(func() {
		maps.DeleteFunc(t.worn, func(in process, _ persona.Persona) bool { return !slices.Contains(processes, in) })
	})
	var finish driver.Pending
	for _, in := range processes {
		if sent := t.sendPersona(in); in == root {
			finish = sent
		}
	}
	return finish(ctx)
}

// sendPersona gives a process the persona that its rules name, unless it wears that already.
func (t *Tab) sendPersona(in process) driver.Pending {
	t.dressing.Lock()
	defer t.dressing.Unlock()
	wanted := t.follower.Rules(in).Persona
	var worn persona.Persona
	t.locked(func() { worn, t.worn[in] = t.worn[in], wanted })
	if worn == wanted {
		return func(context.Context) error { return nil }
	}
	agent := emulation.SetUserAgentOverrideParams{UserAgent: wanted.UserAgent, AcceptLanguage: wanted.Locale}
	if hint, platform := wanted.Platform(); hint != "" {
		agent.Platform, agent.UserAgentMetadata = platform, &emulation.UserAgentMetadata{Platform: hint, Mobile: wanted.Mobile()}
	}
	disguise := send(t, in, emulation.SetUserAgentOverride, agent)
	if place := wanted.Location; place != nil {
		send(t, in, emulation.SetGeolocationOverride,
			emulation.SetGeolocationOverrideParams{Latitude: &place.Latitude, Longitude: &place.Longitude, Accuracy: &place.Accuracy})
	} else if worn.Location != nil {
		send(t, in, emulation.ClearGeolocationOverride, cdp.Empty{})
	}
	// These two hold for a whole renderer, and are refused if another of its tabs has set them, which does as well.
	send(t, in, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: wanted.Locale})
	zone := send(t, in, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: wanted.TimeZone})
	return func(ctx context.Context) error {
		if refusal := zone.done(ctx); errors.Is(refusal, protocol.CodeBrowser) && strings.Contains(refusal.Error(), "Invalid") {
			t.locked(func() { t.worn[in] = worn }) // So that every call says so.
			return fmt.Errorf("the browser knows no time zone %q; --timezone takes a name such as Europe/Berlin", wanted.TimeZone)
		}
		return disguise.done(ctx)
	}
}

func deviceMetrics(wanted driver.Emulation) emulation.SetDeviceMetricsOverrideParams {
	size, screen := wanted.Viewport, wanted.Screen
	params := emulation.SetDeviceMetricsOverrideParams{
		Width: int64(size.Width), Height: int64(size.Height), ScreenWidth: int64(screen.Width), ScreenHeight: int64(screen.Height),
		DeviceScaleFactor: screen.Scale, Mobile: screen.Mobile,
	}
	if screen.Mobile && cmp.Or(screen.Width, size.Width) > cmp.Or(screen.Height, size.Height) {
		params.ScreenOrientation = &emulation.ScreenOrientation{Type: "landscapePrimary", Angle: 90}
	} else if screen.Mobile {
		params.ScreenOrientation = &emulation.ScreenOrientation{Type: "portraitPrimary"}
	}
	return params
}
