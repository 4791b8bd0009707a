package tools

import (
	"encoding/json"
	"fmt"

	"github.com/mcpextension/mcp-extension/internal/schema"
)

// Schema returns the JSON Schema of the tool's arguments.
func (t *Tool) Schema() any {
	if t.schema != nil {
		return t.schema
	}
	object := schema.Of(t.arguments)
	if !t.exclusive {
		object["properties"].(map[string]any)["tab"] = map[string]any{"type": "string"} // browser_tabs explains it, once.
	}
	return object
}

// decoded is a call's arguments, made to fit their struct.
type decoded struct {
	value   any
	tab     string
	ignored []string
}

func (t *Tool) decode(raw json.RawMessage) (d decoded, err error) {
	if t.schema != nil {
		return decoded{value: raw}, nil
	}
	given, ok := schema.Object(raw)
	if !ok {
		return d, fmt.Errorf("the arguments of %s must be a JSON object", t.Name)
	}
	if tab := given["tab"]; tab != nil && !t.exclusive {
		d.tab = fmt.Sprint(tab)
		delete(given, "tab")
	}
	if d.value, d.ignored, err = schema.Fit(given, t.arguments); err != nil {
		return d, fmt.Errorf("%w; see the schema of %s", err, t.Name)
	}
	return d, nil
}
