package tabstate

import (
	"fmt"
	"strings"
)

// Level is error, warning, info or debug.
func (m Message) Level() string {
	switch m.Type {
	case "error", "assert":
		return "error"
	case "warning":
		return "warning"
	case "debug", "trace", "clear", "startGroup", "startGroupCollapsed", "endGroup", "profile", "profileEnd":
		return "debug"
	default:
		return "info"
	}
}

// Line is the message as a list shows it.
func (m Message) Line() string {
	line := "[" + strings.ToUpper(m.Type) + "] " + strings.ReplaceAll(m.Text, "\n", "\n  | ")
	if m.Location != "" {
		line += " @ " + m.Location
	}
	return line
}

// Line is the request as a list shows it.
func (r Request) Line() string {
	line := fmt.Sprintf("%d. [%s] %s", r.Index, r.Method, r.URL)
	switch {
	case r.Status != 0:
		return strings.TrimSpace(fmt.Sprintf("%s => [%d] %s", line, r.Status, r.StatusText))
	case r.Failure != "":
		return line + " => [FAILED] " + r.Failure
	default:
		return line
	}
}

// Failed reports whether it got an error status, or no answer.
func (r Request) Failed() bool { return r.Status >= 400 || r.Status < 200 && r.Failure != "" }
