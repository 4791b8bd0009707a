package config

import "strings"

// Description is what the reference says about a setting.
type Description struct {
	Name, Help string
	Default    any
	Choices    []string
	Variables  []string // without their prefix
	Key        string   // a leading ! means that the key is the opposite of the flag

	LaunchOnly, RelayOnly, Refused bool
}

// Describe lists every setting.
func Describe() (all []Description) {
	for _, s := range settings {
		all = append(all, Description{
			Name: s.name, Help: s.help, Default: s.fallback, Choices: strings.Fields(s.choices), Variables: s.variables(), Key: s.key,
			LaunchOnly: s.scope == launchOnly, RelayOnly: s.scope == relayOnly,
		})
	}
	return all
}
