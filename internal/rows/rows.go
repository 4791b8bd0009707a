// Package rows joins the overlapping views of a list into its rows, each once, and writes them as CSV or JSON.
package rows

import (
	"crypto/sha256"
	"fmt"
	"regexp"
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
	First     int      `json:"first"` // the handle of the list's first row
	Last      int      `json:"last"`  // the handle to ask for the next batch with
	More      bool     `json:"more"`  // rows are drawn after these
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
// Where the rows are the same elements, some of their cells may have changed, as live figures do.
func (b Batch) Extends(earlier Batch) bool {
	if len(earlier.Rows) == 0 || b.Drawn <= earlier.Drawn || len(b.Rows) < len(earlier.Rows) {
		return false
	}
	same, changedRows := 0, 0
	for i, row := range earlier.Rows {
		before, now := row.lasting(), b.Rows[i].lasting()
		if !slices.Equal(before, now) {
			changedRows++
		}
		if len(before) > 1 && len(now) > 1 && slices.Equal(before[:2], now[:2]) {
			same++
		}
	}
	return changedRows == 0 || b.First == earlier.First && (same == len(earlier.Rows) || 2*changedRows < len(earlier.Rows))
}

// age is how long ago something was, which changes while it is read.
var age = regexp.MustCompile(`(?i)\b(?:just now|(?:\d+|an?|a few) ?[a-z]+ ago)\b`)

func (r Row) lasting() []Cell {
	cells := slices.Clone(r.Cells)
	for i := range cells {
		cells[i].Text = age.ReplaceAllString(cells[i].Text, "")
	}
	return cells
}

// Digest tells one page of rows from another.
type Digest [sha256.Size]byte

// Digest sums up the batch's content.
func (b Batch) Digest() Digest {
	sum := sha256.New()
	_, _ = fmt.Fprint(sum, b.Drawn)
	for _, row := range b.Rows {
		_, _ = fmt.Fprintf(sum, "%d%q", row.Index, row.lasting())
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
