package rows

import (
	"math"
	"slices"
)

const (
	// remembered is how many of the latest rows must agree for a view to overlap them.
	remembered = 8
	// jitter is how far, in pixels, a row may seem to move by rounding.
	jitter = 2
)

// Merger picks the new rows out of views that move down a list. Its memory does not grow with the list.
//
// Equal rows are common, so content alone cannot say what is new. A list's own numbering decides if it has one.
// Otherwise the last row is looked for by its content and that of those before it, nearest to where it was.
// If it has changed or gone, whatever lies below its place is new.
type Merger struct {
	latest  []Row
	waiting bool
}

// Add returns the new rows of a view up to the first that has yet to load, and how many the numbering skipped.
func (m *Merger) Add(view []Row) (fresh []Row, missed int) {
	start := m.firstNew(view)
	fresh = view[start:]
	pending := slices.IndexFunc(fresh, isPending)
	if m.waiting = pending >= 0; m.waiting {
		fresh = fresh[:pending]
	}
	if n := len(m.latest); n > 0 && len(fresh) > 0 && m.latest[n-1].Index > 0 {
		missed = max(0, fresh[0].Index-m.latest[n-1].Index-1)
	}
	if end := start + len(fresh); len(fresh) > 0 {
		m.latest = slices.Clone(view[max(0, end-remembered):end])
	}
	return fresh, missed
}

// HasNews reports whether Add would return a row.
func (m *Merger) HasNews(view []Row) bool {
	start := m.firstNew(view)
	return start < len(view) && !view[start].Pending
}

// Waiting reports whether the next row had yet to load in the last view.
func (m *Merger) Waiting() bool { return m.waiting }

// Top is where the last row was.
func (m *Merger) Top() float64 {
	if len(m.latest) == 0 {
		return 0
	}
	return m.latest[len(m.latest)-1].Top
}

func (m *Merger) firstNew(view []Row) int {
	if len(m.latest) == 0 || len(view) == 0 {
		return 0
	}
	last := m.latest[len(m.latest)-1]
	isNew := func(r Row) bool {
		return r.Top > last.Top+jitter || r.Top > last.Top-jitter && r.Left > last.Left+jitter
	}
	if last.Index > 0 && view[0].Index > 0 {
		isNew = func(r Row) bool { return r.Index > last.Index }
	} else if at := m.find(view); at >= 0 {
		return at + 1
	}
	if at := slices.IndexFunc(view, isNew); at >= 0 {
		return at
	}
	return len(view)
}

// find returns where in a view the last row is, or -1.
func (m *Merger) find(view []Row) int {
	last := m.latest[len(m.latest)-1]
	best, nearest := -1, math.Inf(1)
	for at, row := range view {
		n := min(at+1, len(m.latest))
		distance := math.Hypot(row.Top-last.Top, row.Left-last.Left)
		if distance < nearest && slices.EqualFunc(view[at+1-n:at+1], m.latest[len(m.latest)-n:], Row.equal) {
			best, nearest = at, distance
		}
	}
	return best
}
