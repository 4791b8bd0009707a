package files

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// ReadJSON decodes a file that a person may have edited, with comments and trailing commas if they like.
// An error names the line and the cause.
func ReadJSON(path string, value any) error {
	text, err := ReadText(path)
	if err != nil {
		return err
	}
	if !json.Valid(text) {
		lines := 1 + bytes.Count(text, []byte("\n"))
		if text, err = hujson.Standardize(append(text, '\n')); err != nil { // Offsets stay as they were.
			var line int
			_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &line)
			cause := errors.Unwrap(err).Error()
			if strings.HasPrefix(cause, "invalid literal") { // The rest may quote a secret.
				cause = "a value is malformed, or lacks its quotes"
			}
			return fmt.Errorf("%s, line %d: %s; the file must be JSON", path, min(line, lines), cause)
		}
	}
	line := func(offset int64) int { return 1 + bytes.Count(text[:max(0, offset-1)], []byte("\n")) }
	var mismatch *json.UnmarshalTypeError
	switch err := json.Unmarshal(text, value); {
	case errors.As(err, &mismatch):
		return fmt.Errorf("%s, line %d: %q cannot be a JSON %s", path, line(mismatch.Offset), mismatch.Field, mismatch.Value)
	case err != nil:
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
