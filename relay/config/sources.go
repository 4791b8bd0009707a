// Package config turns flags, the environment and a config file into each package's own options.
// Flags beat the environment, which beats the file.
package config

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// AddFlags declares every setting. Those of the other mode are hidden, but still get a clear answer.
func AddFlags(flags *pflag.FlagSet, launching bool) {
	for _, s := range settings {
		help := s.help
		if s.choices != "" {
			help += ": " + strings.ReplaceAll(s.choices, " ", ", ")
		}
		switch fallback := s.fallback.(type) {
		case bool:
			flags.Bool(s.name, fallback, help)
		case int:
			if flags.Int(s.name, fallback, help); fallback < 0 {
				flags.Lookup(s.name).DefValue = "0" // Help then shows no default.
			}
		case string:
			flags.String(s.name, fallback, help)
		default:
			flags.StringArray(s.name, nil, help)
		}
		flags.Lookup(s.name).Hidden = !s.appliesTo(launching)
	}
}

func (s setting) appliesTo(launching bool) bool {
	return s.scope == anywhere || s.scope == launchOnly && launching || s.scope == relayOnly && !launching
}

// JoinLists rewrites `--caps vision pdf`, which Playwright MCP accepts, as one flag for each value.
func JoinLists(args []string) (joined []string) {
	list := ""
	for i, arg := range args {
		if strings.HasPrefix(arg, "-") {
			list = ""
			if slices.ContainsFunc(settings, func(s setting) bool { _, isList := s.fallback.([]string); return isList && arg == "--"+s.name }) {
				list = arg
			}
		} else if list != "" && args[i-1] != list {
			joined = append(joined, list)
		}
		joined = append(joined, arg)
	}
	return joined
}

// values is the settings once all three sources are merged.
type values struct {
	flags    *pflag.FlagSet
	secrets  map[string]string // from the file's own secrets key
	warnings []string
}

func (v *values) text(name string) string { return v.flags.Lookup(name).Value.String() }
func (v *values) on(name string) bool     { return v.text(name) == "true" }
func (v *values) given(name string) bool  { return v.flags.Changed(name) && v.text(name) != "false" }

func (v *values) warn(format string, args ...any) {
	v.warnings = append(v.warnings, fmt.Sprintf(format, args...))
}

func (v *values) number(name string) int {
	n, _ := v.flags.GetInt(name)
	return n
}

// list returns a list's entries, cut further at any of the separators.
func (v *values) list(name, separators string) (entries []string) {
	for _, value := range v.flags.Lookup(name).Value.(pflag.SliceValue).GetSlice() {
		for _, entry := range strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
			if entry = strings.TrimSpace(entry); entry != "" {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

func merge(flags *pflag.FlagSet) (*values, error) {
	v := &values{flags: flags, secrets: map[string]string{}}
	for _, s := range settings {
		if err := v.fromEnvironment(s); err != nil {
			return nil, err
		}
	}
	if err := v.expandDevice(); err != nil {
		return nil, err
	}
	if path := v.text("config"); path != "" {
		if err := v.fromFile(path); err != nil {
			return nil, fmt.Errorf("the config file cannot be used: %w", err)
		}
	}
	return v, nil
}

var olderVariables = map[string]string{"secrets": "SECRETS_FILE", "cdp-header": "CDP_HEADERS"}

// variables names a setting in the environment, after either prefix. A flag that starts with no- has its positive too.
func (s setting) variables() []string {
	own := strings.ToUpper(strings.ReplaceAll(s.name, "-", "_"))
	return slices.Compact([]string{own, cmp.Or(olderVariables[s.name], strings.TrimPrefix(own, "NO_"))})
}

func (v *values) fromEnvironment(s setting) error {
	for _, prefix := range []string{"MCP_EXTENSION_", "PLAYWRIGHT_MCP_"} {
		for _, name := range s.variables() {
			value := strings.TrimSpace(os.Getenv(prefix + name))
			if value == "" || v.flags.Changed(s.name) || v.flags.Changed("no-"+s.name) {
				continue
			}
			if on, err := strconv.ParseBool(strings.ToLower(value)); err == nil && s.fallback == false {
				value = strconv.FormatBool(on == (strings.HasPrefix(s.name, "no-") == strings.HasPrefix(name, "NO_")))
			}
			if v.flags.Set(s.name, value) != nil {
				return fmt.Errorf("%s must be %s", prefix+name, s.kind())
			}
		}
	}
	return nil
}

func (s setting) kind() string {
	switch s.name {
	case "viewport-size", "screen-size":
		return `two numbers, as in {"width": 1280, "height": 720}`
	case "geolocation":
		return `two numbers, as in {"latitude": 52.52, "longitude": 13.4}`
	case "extra-header":
		return "an object of strings"
	}
	switch s.fallback.(type) {
	case bool:
		return "true or false"
	case int:
		return "a whole number"
	case string:
		return "a string"
	default:
		return "a list of strings"
	}
}

func (s setting) checkChoice(v *values) error {
	if s.choices == "" {
		return nil
	}
	value := strings.ToLower(strings.TrimSpace(v.text(s.name)))
	if !slices.Contains(strings.Fields(s.choices), value) {
		return fmt.Errorf("must be one of %s", strings.ReplaceAll(s.choices, " ", ", "))
	}
	return v.flags.Lookup(s.name).Value.Set(value)
}
