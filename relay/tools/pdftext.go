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

// readPDF reads the download that the target names, or the tab if that shows a PDF. It reports whether there was either.
func (c *call) readPDF(ctx context.Context, args readArguments) (found bool, err error) {
	if args.Target != "" {
		path, err := c.workspace.Readable(args.Target)
		switch {
		case err == nil && c.downloaded.has(path):
			return true, c.onSession(ctx, "read download", action.NoPage, func(ctx context.Context) error {
				return c.deliverPDF(ctx, path, args)
			})
		case strings.HasSuffix(strings.ToLower(args.Target), ".pdf") && (err == nil || strings.ContainsAny(args.Target, `/\`)):
			return true, errors.New("only a PDF that this session downloaded or saved can be read by its path; pass its savePath")
		}
	}
	own, err := do(ctx, c, action.OwnFile, action.None{})
	if err != nil || own.Type != "application/pdf" {
		return err != nil, err
	}
	if args.Target != "" {
		return true, errors.New("the tab shows a PDF, which has no elements; leave target out")
	}
	if address, err := url.Parse(own.URL); err == nil && site.Of(own.URL) == site.File { // No page may fetch one.
		path, err := c.workspace.Readable(localPath(address))
		if err != nil {
			return true, err
		}
		return true, c.deliverPDF(ctx, path, args)
	}
	return true, c.readShownPDF(ctx, own.URL, args)
}

// localPath drops the slash before a drive letter.
func localPath(address *url.URL) string {
	if path := strings.TrimPrefix(address.Path, "/"); filepath.VolumeName(path) != "" {
		return path
	}
	return address.Path
}

func (c *call) readShownPDF(ctx context.Context, address string, args readArguments) error {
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
	return c.deliverPDF(ctx, file.Name(), args)
}

func (c *call) deliverPDF(ctx context.Context, path string, args readArguments) error {
	if args.Format == "csv" || args.Format == "json" {
		return errors.New("a PDF can be read only as text; leave format out")
	}
	request := pdftext.Request{Skip: args.Offset, Bytes: c.documentRoom()}
	if args.Filename != "" {
		request.Bytes = pdftext.MaxTextBytes
	}
	if c.options.Home != "" {
		request.Cache = filepath.Join(c.options.Home, "cache", "pdf")
	}
	text, err := pdftext.Read(ctx, path, request)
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
