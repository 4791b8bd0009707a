package tools

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/relay/files"
)

// shownPath is relative for a file in the workspace, unless the options say otherwise.
func (c *call) shownPath(path string) string {
	relative, err := filepath.Rel(c.workspace.Roots[0], path)
	if err != nil || !filepath.IsLocal(relative) || c.options.AbsolutePaths {
		return path
	}
	return relative
}

// save writes a file under the agent's name for it, or else under fallback in the output folder, and links it in the result.
func (c *call) save(label, filename, fallback string, data []byte) (path string, err error) {
	if path, err = c.saveStream(filename, fallback, bytes.NewReader(data)); err == nil {
		c.reply.result("- [%s](%s)", label, c.shownPath(path))
	}
	return path, err
}

// saveStream is save without the link. If content fails, no file is left or changed.
func (c *call) saveStream(filename, fallback string, content io.Reader) (path string, err error) {
	if filename != "" {
		_, absent := c.workspace.Readable(filename)
		if path, err = c.workspace.Write(filename, content); err == nil && absent == nil {
			c.reply.event("There was a file at %s already, and it was replaced.", c.shownPath(path))
		}
	} else {
		path, err = c.options.Output.Save(fallback, func(w io.Writer) error {
			_, err := io.Copy(w, content)
			return err
		})
	}
	return path, err
}

// saveAsMade is save for content that is made as it is written. Nothing is made for a path that is refused,
// and a failure leaves the old file as it was.
func (c *call) saveAsMade(label, filename string, write func(io.Writer) error) (err error) {
	var path string
	err = safely.Pipe(func(file io.Writer) error {
		if _, err := file.Write(nil); err != nil { // This returns once the file is open, or refused.
			return err
		}
		return write(file)
	}, func(content io.Reader) (err error) {
		path, err = c.saveStream(filename, "", content)
		return err
	})
	if err != nil {
		return err
	}
	c.reply.result("- [%s](%s)", label, c.shownPath(path))
	return nil
}

// deliver makes text the result, or saves it if the agent named a file.
func (c *call) deliver(label string, to toFile, text string) error {
	if to.Filename == "" {
		c.reply.results = append(c.reply.results, text)
		return nil
	}
	_, err := c.save(label, to.Filename, "", []byte(c.Redact(text)))
	return err
}

func (c *call) readable(names []string) (paths []string, err error) {
	paths = make([]string, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		paths[i], err = c.workspace.Readable(names[i])
	}
	return paths, err
}

// transcript is the file of --save-session. It holds replies and no arguments, which may be passwords.
type transcript struct {
	mu   sync.Mutex // guards path and the file
	path string
}

func (t *transcript) add(c *call, tool *Tool, text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var err error
	if t.path == "" {
		t.path, err = c.options.Output.Save(files.Stamped("session", "md"), func(io.Writer) error { return nil })
	}
	var file *os.File
	if err == nil {
		file, err = os.OpenFile(t.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	}
	if err == nil {
		defer file.Close()
		_, err = fmt.Fprintf(file, "## %s\n%s\n\n", tool.Name, text)
	}
	if err != nil {
		slog.Warn("session not saved", "cause", err)
	}
}
