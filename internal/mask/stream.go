package mask

import (
	"io"
	"strings"
)

// overlap is how much of a stream is looked at twice, and so the longest spelling of a value that is certain to be found.
const overlap = 64 << 10

// Copy writes text with its values masked, and holds little of it at a time. Masked text must come out of apply unchanged.
func Copy(to io.Writer, from io.Reader, apply func(string) string) error {
	var tail string
	for block := make([]byte, 8*overlap); ; {
		n, err := io.ReadFull(from, block)
		ended := err == io.EOF || err == io.ErrUnexpectedEOF //nolint:errorlint // ReadFull returns these as they are.
		if err != nil && !ended {
			return err
		}
		text := tail + string(block[:n])
		if ended {
			_, err := io.WriteString(to, apply(text))
			return err
		}
		// The last word waits for its end: a rule may match its start alone, and leave the rest on show.
		whole := max(strings.LastIndexAny(text, " \n\"&"), len(text)-overlap)
		masked := apply(text[:whole])
		done := max(0, len(masked)-overlap)
		if _, err := io.WriteString(to, masked[:done]); err != nil {
			return err
		}
		tail = masked[done:] + text[whole:]
	}
}
