package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/language"

	"github.com/mcpextension/mcp-extension/internal/persona"
	"github.com/mcpextension/mcp-extension/relay/session"
)

// expandDevice sets the flags that a device stands for. It beats the config file, and not the flags beside it.
func (v *values) expandDevice() error {
	name := v.text("device")
	switch {
	case v.on("mobile") && name != "":
		return errors.New("--mobile and --device contradict each other; leave one out")
	case v.on("mobile"):
		name = persona.Phone
	case name == "":
		return nil
	}
	device, err := persona.DeviceNamed(name)
	if err != nil {
		return fmt.Errorf("--device: %w", err)
	}
	for flag, value := range map[string]string{
		"viewport-size": device.Viewport, "screen-size": device.Screen, "device-scale-factor": device.Scale,
		"mobile-layout": device.Mobile, "touch": device.Touch, "user-agent": device.UserAgent,
	} {
		if !v.flags.Changed(flag) {
			err = cmp.Or(err, v.flags.Set(flag, value))
		}
	}
	return err
}

func (v *values) usePersona(o *session.Options, launching bool) error {
	who, screen := &o.Page.Persona, &o.Page.Screen
	screen.Mobile, screen.Touch, who.TimeZone = v.on("mobile-layout"), v.on("touch"), strings.TrimSpace(v.text("timezone"))
	if agent := v.text("user-agent"); !httpguts.ValidHeaderFieldValue(agent) {
		return errors.New("--user-agent must be one line of text")
	} else if !launching || screen.Mobile { // A launched browser takes it whole, except for the client hints of a phone.
		who.UserAgent = agent
	}
	if text := strings.TrimSpace(v.text("locale")); text != "" {
		tag, err := language.Raw.Parse(text)
		if who.Locale = tag.String(); err != nil {
			return fmt.Errorf("--locale must be a language tag such as de-DE, not %q", text)
		}
	}
	if text := v.text("device-scale-factor"); text != "" {
		if screen.Scale, _ = strconv.ParseFloat(strings.TrimSpace(text), 64); !(screen.Scale >= 0.1 && screen.Scale <= 10) {
			return errors.New("--device-scale-factor must be a number from 0.1 to 10")
		}
	}
	o.Page.Media = map[string]string{}
	for flag, feature := range map[string]string{"color-scheme": "prefers-color-scheme", "reduced-motion": "prefers-reduced-motion"} {
		if value := v.text(flag); value != "" {
			o.Page.Media[feature] = value
		}
	}
	var errs [4]error
	o.Page.Viewport.Width, o.Page.Viewport.Height, errs[0] = v.size("viewport-size")
	screen.Width, screen.Height, errs[1] = v.size("screen-size")
	who.Location, errs[2] = v.location()
	o.Headers, errs[3] = v.extraHeaders()
	return cmp.Or(errs[:]...)
}

func (v *values) size(name string) (width, height int, err error) {
	if v.text(name) == "" {
		return 0, 0, nil
	}
	match := sizePattern.FindStringSubmatch(v.text(name))
	if match == nil {
		return 0, 0, fmt.Errorf("--%s must be a width and a height, such as 1280x720", name)
	}
	width, _ = strconv.Atoi(match[1])
	height, _ = strconv.Atoi(match[2])
	return width, height, nil
}

func (v *values) location() (*persona.Location, error) {
	if v.text("geolocation") == "" {
		return nil, nil
	}
	parts := strings.Split(v.text("geolocation"), ",")
	numbers, limits := [3]float64{}, [3]float64{90, 180, math.MaxInt32}
	valid := len(parts) == 2 || len(parts) == 3
	for i := 0; valid && i < len(parts); i++ {
		var err error
		numbers[i], err = strconv.ParseFloat(strings.TrimSpace(parts[i]), 64)
		valid = err == nil && math.Abs(numbers[i]) <= limits[i] && numbers[2] >= 0
	}
	if !valid {
		return nil, errors.New("--geolocation must be a latitude (-90 to 90), a longitude (-180 to 180) and maybe an accuracy, as in 52.52,13.4")
	}
	return &persona.Location{Latitude: numbers[0], Longitude: numbers[1], Accuracy: numbers[2]}, nil
}

// extraHeaders never quotes a value, which is often a credential.
func (v *values) extraHeaders() (map[string]string, error) {
	headers := map[string]string{}
	for _, header := range v.list("extra-header", "\n") {
		name, value, found := strings.Cut(header, ":")
		name, value = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(value)
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, errors.New(`--extra-header must be one line of the form "Name: value"`)
		}
		switch name {
		case "host", "content-length", "connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade", "cookie":
			return nil, fmt.Errorf("--extra-header cannot set %s, which the browser keeps to itself; leave it out", name)
		}
		headers[name] = value
	}
	return headers, nil
}

// permissions are for a browser that is the agent's: one that is launched, or that is at a CDP endpoint.
func (v *values) permissions(grantable bool) ([]persona.Permission, error) {
	permissions, err := persona.Permissions(v.list("grant-permissions", ", "))
	if err != nil {
		return nil, fmt.Errorf("--grant-permissions: %w", err)
	}
	if len(permissions) > 0 && !grantable {
		return nil, errors.New("--grant-permissions needs a Chromium from `launch` or --cdp-endpoint. In your own browser a permission " +
			"is yours to give: leave the flag out, and answer when a site asks or allow it in the site settings")
	}
	return permissions, nil
}
