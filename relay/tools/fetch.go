package tools

import (
	"cmp"
	"context"
	"io"
	"mime"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/plaintext"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/relay/session"
)

const maxSavedBytes = 1 << 30

// looksLikeAddress tells an address from a target. A leading // is XPath.
var looksLikeAddress = regexp.MustCompile(`^((?i:https?|blob|data|file):|\.{0,2}/([^/]|$))`)

// saveVerb saves what a link or an address leads to, and leaves the tab where it is.
func saveVerb(ctx context.Context, c *call, cmd cmd) error {
	address, err := c.addressOf(ctx, cmd.Target)
	if err != nil {
		return err
	}
	return c.Fetch(ctx, address, action.Receiver{MaxBytes: maxSavedBytes, Receive: func(head action.FileHead, content io.Reader) error {
		saved, err := c.saveStream(cmd.Text, c.Redact(fileName(head)), content)
		if err != nil {
			return err
		}
		info, err := os.Stat(saved)
		if err != nil {
			return err
		}
		c.downloaded.add([]session.Download{{SavePath: saved, Size: info.Size(), Name: info.ModTime().String()}})
		kind, _, _ := mime.ParseMediaType(head.Type)
		c.reply.result("Saved %d bytes of %.100s, savePath: %s", info.Size(), cmp.Or(kind, "an unknown type"), c.shownPath(saved))
		if kind == "text/html" && head.URL != address {
			c.reply.result("The site redirected to a web page, which may be its login: %s", plaintext.OneLine(head.URL, lineLimit))
		}
		return nil
	}})
}

func (c *call) addressOf(ctx context.Context, written string) (string, error) {
	if !looksLikeAddress.MatchString(written) {
		target, err := c.target(written)
		if err != nil {
			return "", err
		}
		return do(ctx, c, action.AddressOf, target)
	}
	address, err := site.ParseURL(written, "")
	if err == nil {
		return address.Href, nil
	}
	page, err := do(ctx, c, action.OwnFile, action.None{})
	if err == nil {
		address, err = site.ParseURL(written, page.URL)
	}
	return address.Href, err
}

// fileName is the site's name for a file. The output folder makes it safe.
func fileName(head action.FileHead) string {
	_, parameters, _ := mime.ParseMediaType(head.Disposition)
	name := parameters["filename"]
	if address, err := url.Parse(head.URL); name == "" && err == nil {
		name = strings.Trim(path.Base(address.Path), "/.")
	}
	const longest = 120 // The end is kept, for its extension.
	return cmp.Or(strings.ToValidUTF8(name[max(0, len(name)-longest):], ""), "download")
}
