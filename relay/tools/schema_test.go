package tools

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

//go:embed testdata/playwright-tools.txt
var playwrightTools string

// strictSchema is all that strict clients understand. A type array, $ref or $schema does not decode into it.
type strictSchema struct {
	Type, Description    string
	Enum, Required       []string
	Properties           map[string]*strictSchema
	AdditionalProperties *strictSchema
	Items                *strictSchema
	AnyOf                []*strictSchema
}

func schemaFor(t *testing.T, tool *Tool) (schema *strictSchema) {
	t.Helper()
	data, err := json.Marshal(tool.Schema())
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	decoder.DisallowUnknownFields()
	if err := errors.Join(err, decoder.Decode(&schema)); err != nil {
		t.Fatalf("%s: %v", tool.Name, err)
	}
	return schema
}

func (s *strictSchema) check(t *testing.T, path string) {
	if s == nil {
		return
	}
	if (s.Type == "object") != (s.Properties != nil) || (s.Type == "array") != (s.Items != nil) || (s.Type == "") != (s.AnyOf != nil) {
		t.Errorf("%s is incomplete: %+v", path, s)
	}
	for name, property := range s.Properties {
		property.check(t, path+"."+name)
	}
	for _, inner := range append(s.AnyOf, s.Items, s.AdditionalProperties) {
		inner.check(t, path+"[]")
	}
}

func named(t *testing.T, name string) *Tool {
	t.Helper()
	index := slices.IndexFunc(All(), func(tool *Tool) bool { return tool.Name == "browser_"+name })
	if index < 0 {
		t.Fatalf("there is no browser_%s", name)
	}
	return All()[index]
}

func TestSchemasPassStrictClients(t *testing.T) {
	seen := map[string]bool{}
	for _, tool := range All() {
		schemaFor(t, tool).check(t, tool.Name)
		if seen[tool.Name] || tool.Description == "" || tool.Capability != "" && !slices.Contains(Capabilities, tool.Capability) {
			t.Errorf("%s needs a name of its own, a description and a known capability", tool.Name)
		}
		seen[tool.Name] = true
	}
}

// signature writes an argument as the fixture does.
func (s *strictSchema) signature(name string) string {
	property := s.Properties[name]
	if property == nil {
		return "no " + name
	}
	if !slices.Contains(s.Required, name) {
		name += "?"
	}
	kind := map[string]string{"number": "num", "boolean": "bool", "array": "[]", "object": "{}"}[property.Type]
	return strings.TrimSpace(name + " " + kind + strings.Join(property.Enum, "/"))
}

func TestPlaywrightsToolsAreAllThere(t *testing.T) {
	entries := regexp.MustCompile(`(?m)^(?:-|(\w+)) (\w+)\((.*)\)`).FindAllStringSubmatch(playwrightTools, -1)
	if len(entries) != 61 {
		t.Errorf("the fixture has %d tools", len(entries))
	}
	for _, entry := range entries {
		capability, tool, arguments := entry[1], named(t, entry[2]), entry[3]
		arguments = strings.Replace(arguments, "element,", "element?,", 1) // It only describes, so ours never require it.
		schema := schemaFor(t, tool)
		var names, got []string
		for _, match := range regexp.MustCompile(`(?:^|, )(\w+)`).FindAllStringSubmatch(arguments, -1) {
			names, got = append(names, match[1]), append(got, schema.signature(match[1]))
		}
		for _, name := range schema.Required {
			if !slices.Contains(names, name) {
				got = append(got, "also "+name)
			}
		}
		if diff := cmp.Diff(capability+": "+arguments, tool.Capability+": "+strings.Join(got, ", ")); diff != "" {
			t.Errorf("%s (-Playwright +ours):\n%s", tool.Name, diff)
		}
	}
}

func TestOffered(t *testing.T) {
	for _, c := range []struct {
		options Options
		want    string
	}{
		{Options{Set: "all"}, "click tool"},
		{Options{Set: "all", Capabilities: []string{"pdf"}}, "click pdf_save tool"},
		{Options{Set: "playwright", Capabilities: Capabilities}, "click pdf_save route"},
		{Options{Set: "command", Capabilities: Capabilities}, "tool"},
	} {
		got := slices.DeleteFunc([]string{"click", "pdf_save", "route", "tool"}, func(name string) bool {
			return !slices.Contains(Offered(c.options), named(t, name))
		})
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s %v: got %v, want %s", c.options.Set, c.options.Capabilities, got, c.want)
		}
	}
}

func TestLooseArgumentsMeanTheSame(t *testing.T) {
	for _, c := range []struct{ tool, strict, loose string }{
		{"resize", `{"width": 800, "height": 600}`, `{"width": "800", "height": 600.0}`},
		{"click", `{"target": "e1", "doubleClick": true, "button": "right"}`, `{"ref": "e1", "doubleClick": "True", "button": "RIGHT"}`},
		{"click", `{"target": "e1"}`, `{"target": "e1", "ref": "e2", "button": "", "doubleClick": "", "modifiers": null}`},
		{"drag", `{"startTarget": "e1", "endTarget": "e2"}`, `{"startRef": "e1", "endRef": "e2"}`},
		{"type", `{"target": "e1", "text": "12345678901234567890"}`, `{"target": "e1", "text": 12345678901234567890}`},
		{"select_option", `{"target": "e1", "values": ["a", "2"]}`, `{"target": "e1", "values": "[\"a\", 2]"}`},
		{"select_option", `{"target": "e1", "values": ["a, b"]}`, `{"target": "e1", "values": "a, b"}`},
		{"drop", `{"target": "e1", "data": {"text/plain": "a"}}`, `{"target": "e1", "data": "{\"text/plain\": \"a\"}"}`},
		{"emulate_media", `{"media": "null"}`, `{"media": null}`},
		{"snapshot", `{}`, ``},
		{"tool", `{"command": ["type", "a; b"]}`, `{"command": "[\"type\", \"a; b\"]"}`},
		{"fill_form", `{"fields": [{"target": "e1", "name": "n", "type": "checkbox", "value": "true"}]}`,
			`{"fields": "[{\"ref\": \"e1\", \"name\": \"n\", \"type\": \"checkbox\", \"value\": true}]"}`},
	} {
		tool := named(t, c.tool)
		want, strictErr := tool.decode([]byte(c.strict))
		got, looseErr := tool.decode([]byte(c.loose))
		if diff := cmp.Diff(want, got, allFields); strictErr != nil || looseErr != nil || diff != "" {
			t.Errorf("%s %s: %v, %v (-strict +loose):\n%s", c.tool, c.loose, strictErr, looseErr, diff)
		}
	}
}

var allFields = cmp.Exporter(func(reflect.Type) bool { return true })

func TestTheTabAndUnknownArgumentsAreSetAside(t *testing.T) {
	got, err := named(t, "navigate").decode([]byte(`{"url": "a.test", "tab": "t2", "wait": true}`))
	if text := fmt.Sprintf("%v %s %v", got.value, got.tab, got.ignored); err != nil || text != "{a.test} t2 [wait]" {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for _, c := range []struct{ tool, arguments, want string }{
		{"navigate", `[]`, "must be a JSON object"},
		{"navigate", `{"url": null}`, `"url" is missing`},
		{"navigate", `{"url": {}}`, `"url" must be of type string`},
		{"resize", `{"width": "wide", "height": 1}`, `"width" must be of type number`},
		{"resize", `{"width": 1e999, "height": 1}`, `"width" must be of type number`},
		{"handle_dialog", `{"accept": "yes"}`, `"accept" must be of type boolean`},
		{"tabs", `{"action": "shuffle"}`, "one of list, new, close, select"},
		{"fill_form", `{"fields": [{"name": "n", "type": "textbox", "value": ""}]}`, `"fields[0].target" is missing`},
	} {
		if _, err := named(t, c.tool).decode([]byte(c.arguments)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s: got %v, want %q", c.tool, c.arguments, err, c.want)
		}
	}
}
