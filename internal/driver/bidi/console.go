package bidi

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

type logEntry struct {
	Type   string  `json:"type"` // console or javascript
	Method string  `json:"method"`
	Level  string  `json:"level"`
	Text   string  `json:"text"`
	Args   []value `json:"args"`
	Time   float64 `json:"timestamp"`
	Source struct {
		Frame tabstate.FrameID `json:"context"`
	} `json:"source"`
	Stack struct {
		Frames []struct {
			URL  string `json:"url"`
			Line int    `json:"lineNumber"`
		} `json:"callFrames"`
	} `json:"stackTrace"`
}

func (e logEntry) frame() tabstate.FrameID { return e.Source.Frame }

func (t *Tab) logged(e *logEntry) {
	follower := t.followed()
	if follower == nil {
		return
	}
	m := tabstate.Message{Type: cmp.Or(e.Method, e.Level), Text: e.Text, Uncaught: e.Type == "javascript"}
	if m.Type == "warn" {
		m.Type = "warning"
	}
	if len(e.Args) > 0 && !strings.HasPrefix(e.Method, "count") && !strings.HasPrefix(e.Method, "time") {
		m.Text = formatArguments(e.Args) // Firefox's own text shows every object as Object(n).
	}
	if stack := e.Stack.Frames; len(stack) > 0 && stack[0].URL != "" {
		m.Location = fmt.Sprintf("%s:%d", stack[0].URL, stack[0].Line)
	}
	follower.Report(tabstate.Logged{Message: m, Site: follower.SiteOf(e.Source.Frame), Time: e.Time})
}

// formatArguments fills in the first argument's specifiers, and adds the rest.
func formatArguments(args []value) string {
	var text strings.Builder
	format, rest := args[0].preview(0), args[1:]
	for i := 0; i < len(format); i++ {
		if args[0].Type != "string" || len(rest) == 0 || format[i] != '%' || i+1 == len(format) ||
			!strings.ContainsRune("sdifoOc", rune(format[i+1])) {
			text.WriteByte(format[i])
			continue
		}
		if i++; format[i] != 'c' {
			text.WriteString(rest[0].preview(0))
		}
		rest = rest[1:]
	}
	for _, arg := range rest {
		text.WriteString(" " + arg.preview(0))
	}
	return text.String()
}

// preview shows a value in short, two levels deep.
func (v value) preview(depth int) string {
	const shown, deepest = 10, 1
	var parts []string
	brackets := "[]"
	switch v.Type {
	case "string", "number", "boolean", "bigint", "date":
		return v.text()
	case "array":
		if depth > deepest {
			return fmt.Sprintf("Array(%d)", len(v.items()))
		}
		for _, item := range v.items() {
			parts = append(parts, item.preview(depth+1))
		}
	case "object":
		if brackets = "{}"; depth > deepest {
			return "Object"
		}
		for _, p := range v.properties() {
			parts = append(parts, p.name+": "+p.value.preview(depth+1))
		}
	default:
		return v.Type
	}
	if len(parts) > shown {
		parts = append(parts[:shown], "…")
	}
	return brackets[:1] + strings.Join(parts, ", ") + brackets[1:]
}
