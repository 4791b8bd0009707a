package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpextension/mcp-extension/relay/files"
)

func (v *values) fromFile(path string) error {
	var root map[string]json.RawMessage
	if err := files.ReadJSON(path, &root); err != nil {
		return err
	}
	return v.fromObject(path, "", root)
}

// fromObject takes the keys of one object of the file. Keys match in any letter case.
func (v *values) fromObject(path, prefix string, object map[string]json.RawMessage) error {
	seen := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		key, raw := prefix+name, object[name]
		if other, twice := seen[strings.ToLower(name)]; twice {
			return fmt.Errorf("%s, line %d: %q and %q differ only in letter case; keep one", path, lineOf(path, key), other, name)
		}
		seen[strings.ToLower(name)] = name
		var inner map[string]json.RawMessage
		isObject := json.Unmarshal(raw, &inner) == nil
		index := slices.IndexFunc(settings, func(s setting) bool { return strings.EqualFold(strings.TrimPrefix(s.key, "!"), key) })
		var err error
		switch {
		case string(raw) == "null" || name == "$schema":
		case strings.EqualFold(key, "secrets"):
			if json.Unmarshal(raw, &v.secrets) != nil {
				err = errors.New("must be an object of strings")
			}
		case strings.EqualFold(key, "browser.launchOptions.channel"): // It is more exact than browserName, which sorts before it.
			if !v.flags.Changed("browser") || v.text("browser") == "" {
				err = v.flags.Set("browser", strings.Trim(string(raw), `"`))
			}
		case index >= 0:
			err = v.fromValue(settings[index], raw)
		case isObject:
			if err := v.fromObject(path, key+".", inner); err != nil {
				return err
			}
		default:
			v.warn("%s, line %d: the key %q is unknown or not supported, and was ignored", path, lineOf(path, key), key)
		}
		if err != nil {
			return fmt.Errorf("%s, line %d: %q %w", path, lineOf(path, key), key, err)
		}
	}
	return nil
}

func (v *values) fromValue(s setting, raw json.RawMessage) error {
	if v.flags.Changed(s.name) {
		return nil
	}
	texts, ok := s.fromJSON(raw)
	for _, text := range texts {
		ok = ok && v.flags.Set(s.name, text) == nil
	}
	if !ok {
		return errors.New("must be " + s.kind())
	}
	return s.checkChoice(v)
}

// fromJSON spells a value of the file as the flag's arguments.
func (s setting) fromJSON(raw json.RawMessage) (texts []string, ok bool) {
	var text string
	var on bool
	var number float64
	var size struct{ Width, Height float64 }
	var headers map[string]string
	_, isList := s.fallback.([]string)
	_, isText := s.fallback.(string)
	switch {
	case json.Unmarshal(raw, &text) == nil && (isText || isList):
		if s.name == "browser" && strings.EqualFold(text, "chromium") { // In the file, that is the whole family.
			text = ""
		}
		return []string{text}, true
	case json.Unmarshal(raw, &on) == nil:
		return []string{strconv.FormatBool(on != strings.HasPrefix(s.key, "!"))}, s.fallback == false
	case s.name == "viewport-size" && json.Unmarshal(raw, &size) == nil:
		return []string{fmt.Sprintf("%vx%v", size.Width, size.Height)}, true
	case s.name == "cdp-header" && json.Unmarshal(raw, &headers) == nil:
		for name, value := range headers {
			texts = append(texts, name+": "+value)
		}
		return texts, true
	case isList:
		err := json.Unmarshal(raw, &texts)
		return texts, err == nil
	default: // Some programs write 5000 as 5000.0.
		err := json.Unmarshal(raw, &number)
		return []string{strconv.FormatFloat(number, 'f', -1, 64)}, err == nil && !isText && s.fallback != false
	}
}

// lineOf finds a dotted key in a file by looking for each of its parts in turn.
func lineOf(path, key string) int {
	text, _ := files.ReadText(path)
	at := 0
	for part := range strings.SplitSeq(key, ".") {
		at += max(0, bytes.Index(text[at:], []byte(`"`+part+`"`)))
	}
	return 1 + bytes.Count(text[:at], []byte("\n"))
}
