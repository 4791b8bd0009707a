package reference

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/mcpextension/mcp-extension/relay/tools"
)

type schema struct {
	Type, Description string
	Enum, Required    []string
	Properties        map[string]*schema
	Items             *schema
	AnyOf             []*schema
}

func (s *schema) kind() string {
	switch {
	case s.Enum != nil:
		return code(s.Enum...)
	case s.Items != nil:
		return "array of " + s.Items.kind()
	case s.AnyOf != nil:
		return s.AnyOf[0].kind() + ", or " + s.AnyOf[1].kind()
	default:
		return s.Type
	}
}

// rows lists the required arguments in their order, then the others by name.
func (s *schema) rows(t *testing.T, tool, prefix string) (rows []string) {
	optional := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Properties)), func(name string) bool { return slices.Contains(s.Required, name) })
	for i, name := range slices.Concat(s.Required, optional) {
		property, required := s.Properties[name], ""
		if i < len(s.Required) {
			required = "yes"
		}
		meaning := cmp.Or(property.Description, meanings[tool+"."+prefix+name], meanings[name])
		if meaning == "" {
			t.Errorf("nothing says what %s.%s means; add it to meanings_test.go", tool, prefix+name)
		}
		rows = append(rows, row(code(prefix+name), property.kind(), required, prose(meaning)))
		if property.Items != nil {
			rows = append(rows, property.Items.rows(t, tool, prefix+name+"[].")...)
		}
	}
	return rows
}

func describeTool(t *testing.T, tool *tools.Tool) string {
	var arguments schema
	data, err := json.Marshal(tool.Schema())
	if err == nil {
		err = json.Unmarshal(data, &arguments)
	}
	if err != nil {
		t.Fatalf("%s: %v", tool.Name, err)
	}
	text := fmt.Sprintf("\n### %s\n\n%s", tool.Name, prose(tool.Description))
	if tool.ChangesNothing() {
		text += " *Has `readOnlyHint`.*"
	}
	if arguments.Properties["tab"] == nil {
		text += " *Takes no `tab`.*"
	}
	delete(arguments.Properties, "tab")
	if rows := arguments.rows(t, strings.TrimPrefix(tool.Name, "browser_"), ""); rows != nil {
		return text + "\n\n" + header("Argument", "Type", "Required", "Meaning") + strings.Join(rows, "")
	}
	return text + "\n"
}

func TestTools(t *testing.T) {
	var index, sections strings.Builder
	for _, capability := range slices.Concat([]string{""}, tools.Capabilities) {
		title := "Always on"
		if capability != "" {
			title = code("--caps=" + capability)
		}
		fmt.Fprintf(&sections, "\n## %s\n", title)
		var links []string
		for _, tool := range tools.All() {
			if tool.Capability == capability {
				links = append(links, fmt.Sprintf("[%s](#%s)", strings.TrimPrefix(tool.Name, "browser_"), tool.Name))
				sections.WriteString(describeTool(t, tool))
			}
		}
		index.WriteString(row(title, strings.Join(links, ", ")))
	}
	checkDoc(t, "tools.md", "# Tools\n\n"+notice+"\n"+
		"Unless its entry says otherwise, a tool also takes an optional `tab`, such as `t2`, and works on the current tab without it.\n"+
		"The commands of `browser_tool` are in [commands.md](commands.md).\n\n"+
		"`readOnlyHint` tells a client that a tool changes nothing, so one that can write a file does not have it. It is not the\n"+
		"Read only level of a grant, which allows a snapshot and refuses cookies; [security.md](security.md) lists what that allows.\n\n"+
		header("Offered", "Tools")+index.String()+sections.String())
}
