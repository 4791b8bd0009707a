// Package persona is what a session's tabs pretend to be: a device, a place, a language, and the headers that go with them.
package persona

import (
	"maps"
	"strings"
)

// Persona is what approved sites are told in place of the truth. The zero value changes nothing.
type Persona struct {
	UserAgent string
	Locale    string
	TimeZone  string
	Location  *Location
}

// Location is a place in degrees, and how exact that is in metres.
type Location struct{ Latitude, Longitude, Accuracy float64 }

// Screen is the hardware that a tab pretends to be on. Like the viewport, it holds on every site.
type Screen struct {
	Width, Height int
	Scale         float64 // device pixels to a CSS pixel
	Mobile        bool    // pages are laid out by their viewport tag
	Touch         bool
}

// InHeaders reports whether requests show the persona.
func (p Persona) InHeaders() bool { return p.UserAgent != "" || p.Locale != "" }

// Platform returns the system that the user agent names, as client hints and as navigator.platform call it.
func (p Persona) Platform() (hint, navigator string) {
	for _, system := range [][3]string{
		{"Android", "Android", "Linux armv81"}, {"iPhone", "iOS", "iPhone"}, {"iPad", "iOS", "iPad"},
		{"Macintosh", "macOS", "MacIntel"}, {"Windows", "Windows", "Win32"}, {"Linux", "Linux", "Linux x86_64"},
	} {
		if strings.Contains(p.UserAgent, system[0]) {
			return system[1], system[2]
		}
	}
	return "", ""
}

// Mobile reports whether the user agent is a phone's.
func (p Persona) Mobile() bool { return strings.Contains(p.UserAgent, "Mobile") }

// Dress returns the headers of a request to an approved site. Names are in lower case.
// A navigation needs the persona spelled out, since it may start from a page that does not wear it.
func (p Persona) Dress(headers map[string]string, navigation bool) map[string]string {
	headers = maps.Clone(headers)
	if navigation && p.UserAgent != "" {
		headers["user-agent"] = p.UserAgent
	}
	if navigation && p.Locale != "" {
		headers["accept-language"] = p.Locale
	}
	return headers
}

// Undress returns the headers of a request to any other site. The browser fills in the true ones.
func (p Persona) Undress(headers map[string]string) map[string]string {
	headers = maps.Clone(headers)
	disguised := p.UserAgent != "" && headers["user-agent"] == p.UserAgent
	maps.DeleteFunc(headers, func(name, value string) bool {
		return disguised && (name == "user-agent" || strings.HasPrefix(name, "sec-ch-ua")) ||
			name == "accept-language" && p.Locale != "" && strings.HasPrefix(value, p.Locale)
	})
	return headers
}
