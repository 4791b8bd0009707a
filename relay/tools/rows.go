package tools

import (
	"bytes"
	"cmp"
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
	if err := r.write(&text); err != nil {
		return err
	}
	c.reply.result("%s", r.summary())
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
		r.reply.result("%s", r.summary())
		return r.write(w)
	})
}

func (r *rowReading) write(w io.Writer) error {
	if r.args.Format == "csv" {
		return r.sheet.WriteCSV(w)
	}
	return r.sheet.WriteJSON(w)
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
	if r.outcome, err = do(ctx, r.call, reading, collecting); err != nil {
		return err
	}
	if r.sheet.Len() == 0 && r.outcome.Stopped != nil {
		return r.outcome.Stopped
	}
	r.sheet.Declare(r.outcome.Columns)
	return nil
}

func (r *rowReading) take(columns []string, row rows.Row) error {
	if r.progress != nil && time.Since(r.reported) >= progressEvery {
		r.reported = time.Now()
		r.progress("Reading rows: " + grouped(r.skipped+r.sheet.Len()) + " so far")
	}
	if r.skipped < r.args.Offset {
		r.skipped++
		return nil
	}
	r.room -= r.weigh(row)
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

// weigh estimates the bytes of a row as it will be written.
func (r *rowReading) weigh(row rows.Row) (size int) {
	add := func(column, value string) {
		if size += len(value) + strings.Count(value, `"`) + strings.Count(value, "\n") + len(`"",`); r.args.Format == "json" {
			size += len(column) + len(`"":`) + 1
		}
	}
	for _, cell := range row.Cells {
		if add(cell.Column, cell.Text); r.args.Links && cell.Link != "" {
			add(cell.Column+" URL", cell.Link)
		}
	}
	return size
}

// summary says how many rows there are, and what is missing and why.
func (r *rowReading) summary() string {
	o, count, plain := r.outcome, r.sheet.Len(), !r.args.Scroll && r.args.Next == ""
	total := o.Total
	if plain && !o.Undrawn && o.Stopped != nil {
		total = cmp.Or(total, o.Drawn)
	}
	text := grouped(count)
	if total = max(total, r.skipped+count); total > count {
		text += " of " + grouped(total)
	}
	if text += " row"; total != 1 {
		text += "s"
	}
	if r.skipped > 0 {
		text += ", after the first " + grouped(r.skipped)
	}
	if o.Pages > 1 {
		text += ", from " + grouped(o.Pages) + " pages"
	}
	switch {
	case o.Stopped != nil:
		text += fmt.Sprintf(". Stopped early: %v. To go on from the page as it is now, pass offset: %d", o.Stopped, o.OnPage)
	case o.End != "":
		text += "; then " + o.End
	}
	switch incomplete := o.Stopped == nil && o.Total > r.skipped+count; {
	case o.Undrawn, incomplete && !r.args.Scroll:
		text += ". Only the rows that are drawn were read; pass scroll, or next if it has pages"
	case incomplete:
		text += ". Scrolling brought no more"
	}
	if o.Missed > 0 {
		text += ". The list's own numbering skips " + grouped(o.Missed)
	}
	if drawn := len(o.Columns); drawn > 0 && drawn < o.Width {
		text += fmt.Sprintf(". Only %d of %d columns are drawn; widen the viewport, or scroll sideways and read again", drawn, o.Width)
	}
	return text + "."
}
