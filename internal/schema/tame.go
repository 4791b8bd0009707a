package schema

import (
	"encoding/json"
	"regexp"
	"slices"

	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/plaintext"
)

const maxDepth, maxDescription = 6, 500

var propertyName = regexp.MustCompile(`^[\w.-]{1,64}$`)

// Tame rebuilds a page's schema from the keywords that strict clients take, since one bad tool makes them drop the whole list.
func Tame(raw json.RawMessage) json.RawMessage {
	var given map[string]any
	if json.Unmarshal(raw, &given) != nil || given == nil {
		given = map[string]any{}
	}
	given["type"] = "object"
	return json.RawMessage(locator.JavaScript(tame(given, 0)))
}

func tame(given map[string]any, depth int) map[string]any {
	kind, _ := given["type"].(string)
	if kinds, ok := given["type"].([]any); ok && len(kinds) > 0 {
		kind, _ = kinds[0].(string)
	}
	if !slices.Contains([]string{"object", "array", "string", "number", "integer", "boolean"}, kind) || depth > maxDepth {
		kind = "string"
	}
	schema := map[string]any{"type": kind}
	if description, ok := given["description"].(string); ok {
		schema["description"] = plaintext.OneLine(description, maxDescription)
	}
	if enum, ok := given["enum"].([]any); ok && len(enum) > 0 && kind != "object" && kind != "array" {
		schema["enum"] = enum
	}
	for _, bound := range []string{"minimum", "maximum"} {
		if number, ok := given[bound].(float64); ok {
			schema[bound] = number
		}
	}
	switch kind {
	case "array":
		items, _ := given["items"].(map[string]any)
		schema["items"] = tame(items, depth+1)
	case "object":
		offered, _ := given["properties"].(map[string]any)
		wanted, _ := given["required"].([]any)
		properties, required := map[string]any{}, []string{}
		for name, property := range offered {
			inner, _ := property.(map[string]any)
			if propertyName.MatchString(name) {
				if properties[name] = tame(inner, depth+1); slices.Contains(wanted, any(name)) {
					required = append(required, name)
				}
			}
		}
		if schema["properties"] = properties; len(required) > 0 {
			schema["required"] = slices.Sorted(slices.Values(required))
		}
	}
	return schema
}
