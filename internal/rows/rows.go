// Package rows joins the overlapping views of a list into its rows, each once, and writes them as CSV or JSON.
package rows

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
)

// Cell is one value of a row.
type Cell struct {
	Column string `json:"column"`
	Text   string `json:"text"`
	Link   string `json:"link"`
}

// Row is a row as the helper's rows.js reports it.
type Row struct {
	Cells   []Cell  `json:"cells"`
	Index   int     `json:"index"` // in the list's own numbering; 0 if it has none
	Top     float64 `json:"top"`   // within all that scrolls
	Left    float64 `json:"left"`
	Pending bool    `json:"pending"` // it stands in for a row that has not loaded
}

func (r Row) equal(other Row) bool { return slices.Equal(r.Cells, other.Cells) }

func isPending(r Row) bool { return r.Pending }

// Batch is some of the rows that a list has drawn.
type Batch struct {
	Columns   []string `json:"columns"`
	Rows      []Row    `json:"rows"`
	Last      int      `json:"last"` // the handle to ask for the next batch with
	More      bool     `json:"more"` // rows are drawn after these
	Drawn     int      `json:"drawn"`
	Total     int      `json:"total"` // rows and columns, if the list states them
	Width     int      `json:"width"`
	ScrollTop float64  `json:"scrollTop"`
	HasRoom   bool     `json:"hasRoom"` // for many more rows than are drawn
}

// HasPending reports whether a row has yet to load.
func (b Batch) HasPending() bool { return slices.ContainsFunc(b.Rows, isPending) }

// WithoutPending leaves out the rows that have yet to load.
func (b Batch) WithoutPending() Batch {
	b.Rows = slices.DeleteFunc(slices.Clone(b.Rows), isPending)
	return b
}

// Extends reports whether a first batch is an earlier one with rows added at the end.
func (b Batch) Extends(earlier Batch) bool {
	n := len(earlier.Rows)
	return n > 0 && b.Drawn > earlier.Drawn && len(b.Rows) >= n && slices.EqualFunc(b.Rows[:n], earlier.Rows, Row.equal)
}

// Digest tells one page of rows from another.
type Digest [sha256.Size]byte

// Digest sums up the batch's content.
func (b Batch) Digest() Digest {
	sum := sha256.New()
	_, _ = fmt.Fprint(sum, b.Drawn)
	for _, row := range b.Rows {
		_, _ = fmt.Fprintf(sum, "%d%q", row.Index, row.Cells)
	}
	return Digest(sum.Sum(nil))
}

// Grouped writes a count with commas between its thousands.
func Grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Grouped(n/1000), n%1000)
}
