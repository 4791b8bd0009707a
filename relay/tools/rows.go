package tools

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/rows"
)

const (
	maxRows       = 100_000
	maxSheetBytes = 256 << 20
	progressEvery = time.Second
)

var (
	errEnoughRows = errors.New("that is maxRows")
	errRowLimit   = errors.New("a read may take 100,000 rows and 256 MB")
	errReplyFull  = errors.New("the reply is full; filename takes all")
)

// rowReading is one call's way from rows to a reply or a file.
type rowReading struct {
	*call
	args     readArguments
	sheet    rows.Sheet
	room     int // in bytes
	skipped  int
	reported time.Time
	outcome  action.Collected
}

func (c *call) readRows(ctx context.Context, args readArguments) error {
	if args.MaxRows > maxRows {
		return fmt.Errorf("%w; lower maxRows, and go on with offset", errRowLimit)
	}
	r := &rowReading{call: c, args: args, sheet: rows.Sheet{Links: args.Links, Redact: c.Redact}}
	if args.Filename != "" {
		return r.toFile(ctx)
	}
	r.sheet.Spool, r.room = &bytes.Buffer{}, c.documentRoom()
	var text strings.Builder
	if err := r.collect(ctx); err != nil {
		return err
	}
	if err := r.sheet.Write(&text, args.Format); err != nil {
		return err
	}
	c.reply.result("%s", r.outcome.Summary(r.skipped, r.sheet.Len()))
	c.quote(args.Format, text.String())
	return nil
}

func (r *rowReading) toFile(ctx context.Context) error {
	spool, err := os.CreateTemp("", "mcp-extension-rows-")
	if err != nil {
		return err
	}
	defer os.Remove(spool.Name())
	defer spool.Close()
	r.sheet.Spool, r.room = spool, maxSheetBytes
	return r.saveAsMade("Rows", r.args.Filename, func(w io.Writer) error {
		if err := r.collect(ctx); err != nil {
			return err
		}
		if _, err := spool.Seek(0, io.SeekStart); err != nil {
			return err
		}
		r.reply.result("%s", r.outcome.Summary(r.skipped, r.sheet.Len()))
		return r.sheet.Write(w, r.args.Format)
	})
}

func (r *rowReading) collect(ctx context.Context) (err error) {
	collecting := action.Collecting{Scroll: r.args.Scroll, Take: r.take}
	if collecting.Target, err = r.optionalTarget(r.args.Target); err != nil {
		return err
	}
	if collecting.Next, err = r.optionalTarget(r.args.Next); err != nil {
		return err
	}
	reading := action.ReadRows
	if collecting.Next != nil {
		reading = action.ReadPages
	}
	changed := r.reply.changed
	if r.outcome, err = do(ctx, r.call, reading, collecting); err != nil {
		return err
	}
	r.reply.changed = changed || r.reply.changed && r.outcome.Stopped != nil // What changed is the rows, which need no repeating.
	if r.sheet.Len() == 0 && r.outcome.Stopped != nil {
		return r.outcome.Stopped
	}
	r.sheet.Declare(r.outcome.Columns)
	return nil
}

func (r *rowReading) take(columns []string, row rows.Row) error {
	if r.progress != nil && time.Since(r.reported) >= progressEvery {
		r.reported = time.Now()
		r.progress("Reading rows: " + rows.Grouped(r.skipped+r.sheet.Len()) + " so far")
	}
	if r.skipped < r.args.Offset {
		r.skipped++
		return nil
	}
	r.room -= r.sheet.Weigh(row, r.args.Format == "json")
	switch {
	case r.args.MaxRows > 0 && r.sheet.Len() == r.args.MaxRows:
		return errEnoughRows
	case r.room < 0 && r.args.Filename == "":
		return errReplyFull
	case r.room < 0 || r.sheet.Len() == maxRows:
		return errRowLimit
	}
	r.sheet.Declare(columns)
	return r.sheet.Add(row)
}
