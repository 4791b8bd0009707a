package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/rows"
)

const (
	collectLimit = 5 * time.Minute
	// lateRows is how long a list that has settled is given to add more, or to enable its Next.
	lateRows = time.Second
)

var errCollectLimit = fmt.Errorf("a read may take %v minutes", collectLimit.Minutes())

// Collecting says which rows to read, and where they go.
type Collecting struct {
	Target *locator.Target // nil for the page's largest table or list
	Scroll bool
	Next   *locator.Target // for ReadPages
	// Take is handed the rows in order, each once. Its error ends the reading.
	Take func(columns []string, row rows.Row) error
}

// Collected says how a reading went.
type Collected struct {
	Columns []string // those of the last page that have headers
	Width   int      // the columns that the table says it has, or 0
	Total   int      // the rows that it says it has, or 0
	Drawn   int      // the rows that it had drawn at the end
	Undrawn bool     // it seems to have rows that only scrolling draws
	Pages   int
	OnPage  int    // the rows that were taken from the last page
	End     string // why there was no further page
	Missed  int    // rows that the list's own numbering skipped
	// Stopped is what cut the reading short. It is no error of the action's, since the rows before it are good.
	Stopped error

	scrolled, paged bool
	turning         bool // Next was clicked, and what it brought has not been seen
}

// ReadRows reads a table, a grid or a list of like items. It scrolls without input, so it suits Read only.
var ReadRows = reading(Spec{Name: "read rows"}, func(ctx context.Context, r *engine.Reader, args Collecting) (Collected, error) {
	c := &collector{r: r, Collecting: args}
	return c.run(ctx, c.readPage)
})

// collector is one reading of rows.
type collector struct {
	Collecting
	Collected
	r      *engine.Reader
	merger rows.Merger
	batch  rows.Batch // the latest
	after  int        // the row that it was asked from
	taken  int
}

func (c *collector) run(ctx context.Context, read func(context.Context) error) (Collected, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, collectLimit, errCollectLimit)
	defer cancel()
	c.scrolled, c.paged = c.Scroll, c.Next != nil
	if err := c.look(ctx, 0); err != nil {
		return Collected{}, err
	}
	if err := read(ctx); err != nil {
		if c.Stopped = cmp.Or(context.Cause(ctx), err); c.taken == 0 {
			return Collected{}, c.Stopped
		}
	}
	return c.Collected, nil
}

// look reads a batch: the first, or the one from the row that another ended with.
func (c *collector) look(ctx context.Context, after int) error {
	return withContent(ctx, c.r, c.Target, func(e engine.Element) error {
		var batch rows.Batch
		err := e.ReadContent(ctx, after == 0, "readRows", &batch, after)
		if err == nil {
			c.batch, c.after = batch, after
		}
		return err
	})
}

// readPage reads the rows of the page that the latest batch is the first of. A lone page is left scrolled as it was.
func (c *collector) readPage(ctx context.Context) error {
	c.merger, c.OnPage = rows.Merger{}, 0
	if c.Pages++; !c.Scroll {
		return c.readOn(ctx)
	}
	if was := c.batch.ScrollTop; c.Next == nil {
		defer func() { _, _ = c.scroll(ctx, "scrollRows", was) }() // The rows are good even if this fails.
	}
	if c.batch.ScrollTop != 0 {
		if _, err := c.scroll(ctx, "scrollRows", 0); err != nil {
			return err
		}
		if err := c.look(ctx, 0); err != nil {
			return err
		}
	}
	return c.readOn(ctx)
}

// readOn takes the latest batch and all that follow it.
func (c *collector) readOn(ctx context.Context) error {
	for {
		fresh, err := c.take()
		switch {
		case err != nil:
		case c.batch.More && !c.merger.Waiting():
			err = c.look(ctx, c.batch.Last)
		case !c.Scroll:
			return nil
		default:
			var goesOn bool
			if goesOn, err = c.advance(ctx, fresh); !goesOn {
				return err
			}
		}
		if err != nil {
			return err
		}
	}
}

// take hands on the new rows of the latest batch, and says whether there were any.
func (c *collector) take() (bool, error) {
	b := c.batch
	c.Columns, c.Width, c.Undrawn = b.Columns, b.Width, !c.Scroll && (b.HasRoom || b.HasPending())
	c.Total, c.Drawn = b.Total, b.Drawn
	if !c.Scroll {
		b = b.WithoutPending()
	}
	fresh, missed := c.merger.Add(b.Rows)
	c.Missed += missed
	for _, row := range fresh {
		if err := c.Take(b.Columns, row); err != nil {
			return true, err
		}
		c.taken++
		c.OnPage++
	}
	return len(fresh) > 0, nil
}

var errStillLoading = errors.New("the next rows are still loading")

// advance scrolls on and gets a new batch, unless the list has ended.
func (c *collector) advance(ctx context.Context, progressed bool) (goesOn bool, err error) {
	// Scrolling further would leave a row behind that has yet to load.
	if progressed || !c.merger.Waiting() {
		moved, err := c.scroll(ctx, "scrollPast", c.merger.Top())
		if err != nil {
			return false, err
		}
		if moved {
			return true, c.look(ctx, c.resumeAt())
		}
	}
	patience := lateRows
	switch {
	case c.merger.Waiting(), c.Next == nil && c.Total > c.OnPage:
		patience = max(patience, c.r.Timeout())
	case c.Total > 0 && c.Total == c.OnPage:
		return false, nil
	}
	goesOn, err = c.await(ctx, patience, func() (bool, error) {
		err := c.look(ctx, c.resumeAt())
		return c.merger.HasNews(c.batch.Rows), err
	})
	if err == nil && !goesOn && c.merger.Waiting() {
		err = errStillLoading
	}
	return goesOn, err
}

// resumeAt is where the next batch starts: where the latest did, while a row of that has yet to be taken.
func (c *collector) resumeAt() int {
	if c.merger.Waiting() {
		return c.after
	}
	return c.batch.Last
}

func (c *collector) scroll(ctx context.Context, method string, top float64) (moved bool, err error) {
	err = withContent(ctx, c.r, c.Target, func(e engine.Element) error {
		return c.r.Settling(ctx, e.Document(), func() error { return fault.BeforeInput(e.Read(ctx, method, &moved, top)) })
	})
	return moved, err
}

// await polls a condition, and says whether it came to hold in time.
func (c *collector) await(ctx context.Context, limit time.Duration, holds func() (bool, error)) (held bool, err error) {
	var failure error
	err = c.r.Retry(ctx, limit, func() error {
		if held, failure = holds(); held || failure != nil {
			return nil //nolint:nilerr // It ends the retries, and is returned below.
		}
		return fault.NotYet("nothing changed")
	})
	if errors.Is(err, fault.ErrTimedOut) {
		return false, nil
	}
	err = cmp.Or(failure, err)
	return held && err == nil, err
}
