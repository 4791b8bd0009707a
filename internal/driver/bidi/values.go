package bidi

import (
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/internal/wire"
)

// value is a JavaScript value as BiDi describes it.
type value struct {
	Type   string        `json:"type"`
	Value  wire.Raw      `json:"value"`
	Handle string        `json:"handle"`
	Node   tabstate.Node `json:"sharedId"`
}

// text returns the value of a string, or the JSON of another primitive.
func (v value) text() (text string) {
	if wire.Decode(v.Value, &text) != nil {
		return string(v.Value)
	}
	return text
}

// items returns those of an array or a set, if the browser has gone that deep.
func (v value) items() (items []value) {
	_ = wire.Decode(v.Value, &items)
	return items
}

type property struct {
	name  string
	value value
}

// properties returns those of an object, in their order.
func (v value) properties() (properties []property) {
	var pairs [][2]wire.Raw
	_ = wire.Decode(v.Value, &pairs) // A value that has none is left empty.
	for _, pair := range pairs {
		var p property
		if wire.Decode(pair[0], &p.name) == nil && wire.Decode(pair[1], &p.value) == nil {
			properties = append(properties, p)
		}
	}
	return properties
}

// plain returns the value as JSON would have it.
func (v value) plain() any {
	switch v.Type {
	case "string", "number", "boolean", "bigint", "date":
		return v.Value
	case "array", "set":
		list := []any{}
		for _, item := range v.items() {
			list = append(list, item.plain())
		}
		return list
	case "object":
		fields := object{}
		for _, p := range v.properties() {
			if p.value.Type != "undefined" {
				fields[p.name] = p.value.plain()
			}
		}
		return fields
	default:
		return nil
	}
}

// The forms in which arguments are sent.

func stringArgument(text string) object { return object{"type": "string", "value": text} }

func nodeArgument(node tabstate.Node) object { return object{"sharedId": node} }
