// Package refs numbers the elements that an agent is shown.
package refs

import "sync"

// refsPerLook is more than one snapshot of one frame can use.
const refsPerLook = 1_000_000

// Refs hands out the numbers in refs. No number is used twice, whatever the tab, frame or document.
type Refs struct {
	// Space names the numbering. A page that holds refs of another space drops them.
	Space string

	mu   sync.Mutex // guards next
	next int
}

// New goes on with a numbering.
func New(space string, next int) *Refs { return &Refs{Space: space, next: max(next, 1)} }

// Next returns the lowest number that is certainly unused.
func (r *Refs) Next() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.next
}

// Reserve lends a range to one snapshot, so that tabs need not wait for each other.
// The unused part comes back, unless a later range has been lent meanwhile.
func (r *Refs) Reserve() (first int, usedUpTo func(next int)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	first = r.next
	r.next += refsPerLook
	return first, func(next int) {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.next == first+refsPerLook || next > r.next {
			r.next = max(first, next)
		}
	}
}
