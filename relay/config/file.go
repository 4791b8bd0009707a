package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpextension/mcp-extension/relay/files"
)

func (v *values) fromFile(path string) error {
	var root map[string]json.RawMessage
	text, err := files.ReadText(path)
	if err == nil && isINI(path, text) {
		root, err = readINI(path, text)
	} else if err == nil {
		err = files.ReadJSON(path, &root)
	}
	if err != nil {
		return err
	}
	return v.fromObject(path, "", root)
}

func settingAt(key string) (setting, bool) {
	for _, s := range settings {
		if s.key != "" && strings.EqualFold(strings.TrimPrefix(s.key, "!"), key) {
			return s, true
		}
	}
	return setting{}, false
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
		s, isSetting := settingAt(key)
		var err error
		switch {
		case string(raw) == "null" || name == "$schema" || name == "defaultBrowserType": // The last comes along with a device.
		case strings.EqualFold(key, "secrets"):
			if json.Unmarshal(raw, &v.secrets) != nil {
				err = errors.New("must be an object of strings")
			}
		case strings.EqualFold(key, "browser.launchOptions.channel"): // It is more exact than browserName, which sorts before it.
			if !v.flags.Changed("browser") || v.text("browser") == "" {
				err = v.flags.Set("browser", strings.Trim(string(raw), `"`))
			}
		case s.name == "endpoint" && isObject: // Playwright's ConnectOptions.
			err = cmp.Or(v.fromValue(s, inner["endpoint"], ""), v.fromHeaders(inner["headers"]))
		case isSetting:
			err = v.fromValue(s, raw, filepath.Dir(path))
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

func (v *values) fromValue(s setting, raw json.RawMessage, folder string) error {
	if v.flags.Changed(s.name) {
		return nil
	}
	texts, ok := s.fromJSON(raw)
	for _, text := range texts {
		if s.isPath {
			text = beside(folder, strings.TrimSpace(text), s.name == "executable-path")
		}
		ok = ok && v.flags.Set(s.name, text) == nil
	}
	if !ok {
		return errors.New("must be " + cmp.Or(map[string]string{"block-service-workers": "allow or block"}[s.name], s.kind()))
	}
	return s.checkChoice(v)
}

func (v *values) fromHeaders(raw json.RawMessage) error {
	if raw == nil {
		return nil
	}
	headers, _ := settingAt("browser.cdpHeaders")
	return v.fromValue(headers, raw, "")
}

// beside resolves a path from the config file's folder. One that is found only from the working folder stays as it is,
// as it was first released, and so does the bare name of a program.
func beside(folder, path string, isProgram bool) string {
	if path = fromHome(path); path == "" || filepath.IsAbs(path) {
		return path
	}
	resolved := filepath.Join(folder, path)
	_, notThere := os.Stat(resolved)
	_, notHere := os.Stat(path)
	if notThere != nil && notHere == nil || isProgram && filepath.Base(path) == path || folder == "." {
		return path
	}
	return resolved
}

// fromJSON spells a value of the file as the flag's arguments.
func (s setting) fromJSON(raw json.RawMessage) (texts []string, ok bool) {
	var text string
	var on bool
	var number float64
	var size struct{ Width, Height float64 }
	var place struct {
		Latitude, Longitude *float64
		Accuracy            float64
	}
	var headers map[string]string
	_, isList := s.fallback.([]string)
	_, isText := s.fallback.(string)
	switch {
	case s.name == "block-service-workers" && json.Unmarshal(raw, &text) == nil:
		return []string{strconv.FormatBool(text == "block")}, text == "block" || text == "allow"
	case s.name == "geolocation" && json.Unmarshal(raw, &place) == nil && place.Latitude != nil && place.Longitude != nil:
		return []string{fmt.Sprintf("%v,%v,%v", *place.Latitude, *place.Longitude, place.Accuracy)}, true
	case s.name == "device-scale-factor" && json.Unmarshal(raw, &number) == nil:
		return []string{string(raw)}, true
	case json.Unmarshal(raw, &text) == nil && (isText || isList):
		if s.name == "browser" && strings.EqualFold(text, "chromium") { // In the file, that is the whole family.
			text = ""
		}
		return []string{text}, true
	case json.Unmarshal(raw, &on) == nil:
		return []string{strconv.FormatBool(on != strings.HasPrefix(s.key, "!"))}, s.fallback == false
	case (s.name == "viewport-size" || s.name == "screen-size") && json.Unmarshal(raw, &size) == nil:
		return []string{fmt.Sprintf("%vx%v", size.Width, size.Height)}, true
	case strings.HasSuffix(s.name, "-header") && json.Unmarshal(raw, &headers) == nil:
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
		if !isINI(path, text) {
			part = `"` + part + `"`
		}
		at += max(0, bytes.Index(text[at:], []byte(part)))
	}
	return 1 + bytes.Count(text[:at], []byte("\n"))
}
