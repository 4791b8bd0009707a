package tools

import (
	"bytes"
	"io"
	"unicode/utf8"

	"github.com/mcpextension/mcp-extension/internal/mask"
	"github.com/mcpextension/mcp-extension/internal/plaintext"
	"github.com/mcpextension/mcp-extension/relay/files"
)

// bodyHead is the least that is held of a body: enough to tell text from binary, and to mask all that a reply can show.
const bodyHead = 1 << 20

// deliverBody shows or saves a body of any size.
func (c *call) deliverBody(to toFile, body io.Reader) error {
	size := bodyHead + c.options.MaxReplyBytes
	head, err := io.ReadAll(io.LimitReader(body, int64(size)))
	whole, more := io.MultiReader(bytes.NewReader(head), body), len(head) == size
	isText := utf8.Valid(head) || more && len(bytes.ToValidUTF8(head, nil)) > size-utf8.UTFMax // Its last character may be cut.
	switch {
	case err != nil:
	case len(head) == 0 && to.Filename == "":
		c.reply.result("The body is empty.")
	case !isText:
		var path string
		if path, err = c.saveStream(to.Filename, files.Stamped("body", "bin"), whole); err == nil {
			c.reply.result("- [Binary body](%s)", c.shownPath(path))
		}
	case to.Filename != "":
		err = c.saveAsMade("Body", to.Filename, func(file io.Writer) error { return mask.Copy(file, whole, c.Redact) })
	case more:
		var rest int64
		rest, err = io.Copy(io.Discard, body)
		c.reply.result("%s\n(Cut short: the whole is %d bytes. Pass filename for all of it.)",
			plaintext.Cut(c.Redact(string(head)), c.documentRoom()), int64(size)+rest)
	default:
		c.reply.result("%s", head)
	}
	return err
}
