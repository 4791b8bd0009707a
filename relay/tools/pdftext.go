package tools

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/pdftext"
	"github.com/mcpextension/mcp-extension/internal/site"
)

// withPDF uses the download that the target names, or the tab if that shows a PDF. It reports whether there was either.
func (c *call) withPDF(ctx context.Context, target string, use func(path string) error) (found bool, err error) {
	if target != "" {
		path, err := c.workspace.Readable(target)
		switch {
		case err == nil && c.downloaded.has(path):
			return true, c.onSession(ctx, "read download", action.NoPage, func(context.Context) error { return use(path) })
		case strings.HasSuffix(strings.ToLower(target), ".pdf") && (err == nil || strings.ContainsAny(target, `/\`)):
			return true, errors.New("only a PDF that this session downloaded or saved can be read by its path; pass its savePath")
		}
	}
	own, err := do(ctx, c, action.OwnFile, action.None{})
	if err != nil || own.Type != "application/pdf" {
		return err != nil, err
	}
	if target != "" {
		return true, errors.New("the tab shows a PDF, which has no elements; leave target out")
	}
	if address, err := url.Parse(own.URL); err == nil && site.Of(own.URL) == site.File { // No page may fetch one.
		path, err := c.workspace.Readable(site.PathOf(address))
		if err != nil {
			return true, err
		}
		return true, use(path)
	}
	return true, c.withShownPDF(ctx, own.URL, use)
}

func (c *call) withShownPDF(ctx context.Context, address string, use func(path string) error) error {
	file, err := os.CreateTemp("", "mcp-extension-*.pdf")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	to := action.Receiver{MaxBytes: pdftext.MaxFileBytes, Receive: func(_ action.FileHead, content io.Reader) error {
		_, err := io.Copy(file, content)
		return err
	}}
	if err = run(ctx, c, action.FetchOwn, to); errors.Is(err, action.ErrNotFetched) && c.RefuseReadOnly() == nil {
		err = c.Fetch(ctx, address, to)
	}
	if err != nil {
		return fmt.Errorf("the PDF in the tab cannot be read, though screenshots show it: %w", err)
	}
	return use(file.Name())
}

func (c *call) deliverPDF(ctx context.Context, path string, args readArguments) error {
	if args.Format == "csv" || args.Format == "json" {
		return errors.New("a PDF can be read only as text; leave format out")
	}
	request := pdftext.Request{Skip: args.Offset, Bytes: c.documentRoom()}
	if args.Filename != "" {
		request.Bytes = pdftext.MaxTextBytes
	}
	text, err := c.readPDF(ctx, path, request)
	if err != nil {
		return err
	}
	if len(text.Pages) == 0 {
		return fmt.Errorf("the PDF has %d pages, and offset is the number of pages to skip; pass a smaller one", text.Total)
	}
	if first, last := text.Pages[0].Number, text.Pages[len(text.Pages)-1].Number; last < text.Total {
		c.reply.result("Pages %d to %d of %d; pass offset %d for the next.", first, last, text.Total, last)
	}
	if args.Filename != "" {
		return c.deliver("Text", toFile{args.Filename}, text.Marked()+"\n")
	}
	c.quote("text", c.Redact(text.Marked()))
	return nil
}

func (c *call) readPDF(ctx context.Context, path string, request pdftext.Request) (pdftext.Text, error) {
	if c.options.Home != "" {
		request.Cache = filepath.Join(c.options.Home, "cache", "pdf")
	}
	return pdftext.Read(ctx, path, request)
}

// searchable gives the lines of the page's snapshot, or of the PDF that the tab shows.
func (c *call) searchable(ctx context.Context) (lines []string, err error) {
	found, err := c.withPDF(ctx, "", func(path string) error {
		text, err := c.readPDF(ctx, path, pdftext.Request{Bytes: pdftext.MaxTextBytes})
		lines = text.Outline(c.Redact)
		return err
	})
	if found {
		return lines, err
	}
	return c.snapshotLines(ctx, false)
}
