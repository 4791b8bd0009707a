package files

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// ReadJSON decodes a file that a person may have edited. An error names the line and the cause.
func ReadJSON(path string, value any) error {
	text, err := ReadText(path)
	if err != nil {
		return err
	}
	line := func(offset int64) int { return 1 + bytes.Count(text[:max(0, offset-1)], []byte("\n")) }
	var syntax *json.SyntaxError
	var mismatch *json.UnmarshalTypeError
	switch err := json.Unmarshal(text, value); {
	case errors.As(err, &syntax):
		return fmt.Errorf("%s, line %d: %w; the file must be plain JSON", path, line(syntax.Offset), err)
	case errors.As(err, &mismatch):
		return fmt.Errorf("%s, line %d: %q cannot be a JSON %s", path, line(mismatch.Offset), mismatch.Field, mismatch.Value)
	case err != nil:
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
