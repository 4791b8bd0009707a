package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/ini.v1"
)

// isINI goes by the file's name, or else by how it starts.
func isINI(path string, text []byte) bool {
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".ini" || strings.HasPrefix(extension, ".json") {
		return extension == ".ini"
	}
	text = bytes.TrimSpace(text)
	return len(text) > 0 && text[0] != '{' && text[0] != '/'
}

// laxComment is one that the library would take for part of the value: after a tab, or in place of the value.
var laxComment = regexp.MustCompile(`(?m)^([^\n"'=]*=(?:[^\n"']*?\t|[ \t]*[ \t]))(?:;|#[ \t]).*$`)

// readINI gives the object that a JSON file of the same meaning holds. A section, or a dot in a key, opens an object.
func readINI(path string, text []byte) (root map[string]json.RawMessage, err error) {
	file, err := ini.LoadSources(ini.LoadOptions{
		AllowShadows: true, AllowDuplicateShadowValues: true, AllowBooleanKeys: true,
		SpaceBeforeInlineComment: true, IgnoreContinuation: true, KeyValueDelimiters: "=",
	}, laxComment.ReplaceAll(text, []byte("$1")))
	if err != nil { // It quotes the file, which may hold secrets.
		return nil, fmt.Errorf("%s is neither JSON nor INI; look for an unclosed section or quote, or a value with no key", path)
	}
	tree := map[string]any{}
	for _, section := range file.Sections() {
		for _, entry := range section.Keys() {
			name, listed := strings.CutSuffix(entry.Name(), "[]")
			key := strings.TrimPrefix(section.Name()+"."+name, ini.DefaultSection+".")
			if before, _, has := strings.Cut(name, ":"); has { // Its line is not quoted, since the value is in it.
				return nil, fmt.Errorf("%s: %q is followed by a colon; write KEY = VALUE", path, before)
			}
			texts := entry.ValueWithShadows()
			if len(texts) == 0 && strings.EqualFold(key, "workspace") { // To leave it out would widen it.
				texts = []string{""}
			}
			if len(texts) > 0 && !place(tree, key, iniValue(key, texts, listed)) {
				return nil, fmt.Errorf("%s, line %d: %q is given both as a value and as a section; keep one", path, lineOf(path, key), key)
			}
		}
	}
	data, err := json.Marshal(tree)
	if err == nil {
		err = json.Unmarshal(data, &root)
	}
	return root, err
}

// iniValue gives a text the type of its setting, so that a secret such as 0012 stays a text.
func iniValue(key string, texts []string, listed bool) any {
	s, known := settingAt(key)
	parent, _ := settingAt(key[:max(0, strings.LastIndexByte(key, '.'))])
	text := texts[len(texts)-1]
	on, notBool := strconv.ParseBool(strings.ToLower(text))
	_, isList := s.fallback.([]string)
	_, isNumber := s.fallback.(int)
	_, inNumbers := parent.fallback.(string) // Such as a size or a place.
	switch number, notNumber := strconv.ParseFloat(text, 64); {
	case listed || isList && s.name != "browser-arg" && len(texts) > 1:
		return texts
	case s.name == "browser-arg":
		return strings.Fields(strings.Join(texts, " "))
	case isList && s.isPath:
		return strings.Split(text, ",")
	case known && s.fallback == false && notBool == nil:
		return on
	case (isNumber || inNumbers) && notNumber == nil && json.Valid([]byte(text)):
		return number
	default:
		return text
	}
}

// place puts a value at a dotted key, unless something of another shape is in the way.
func place(object map[string]any, key string, value any) bool {
	name, rest, nested := strings.Cut(key, ".")
	if !nested {
		_, taken := object[name].(map[string]any)
		object[name] = value
		return !taken
	}
	if object[name] == nil {
		object[name] = map[string]any{}
	}
	inner, isObject := object[name].(map[string]any)
	return isObject && place(inner, rest, value)
}
