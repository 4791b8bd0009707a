package video

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/site"
)

// maxFootageBytes bounds what a camera holds. Past it, every other picture goes.
const maxFootageBytes = 8 << 20

// exposure is a picture of the tab.
type exposure struct {
	At   time.Time
	JPEG []byte
}

// camera films a tab. It notes every site that has been there, and hands its pictures over only if all of those may be seen.
type camera struct {
	film     func(engine.Size, time.Duration, func([]byte)) (stop func())
	unfollow func()
	stop     func() // nil while it is not rolling

	mu      sync.Mutex // guards the fields below
	footage []exposure
	bytes   int
	sites   map[site.Site]bool
	present []site.Site // those of them that are there now
	lost    time.Time
}

// newCamera returns one that is not rolling yet. It must be closed.
func newCamera(r *engine.Reader) *camera {
	c := &camera{film: r.Film, sites: map[site.Site]bool{}}
	c.unfollow = r.Follow(c.notice)
	return c
}

func (c *camera) notice(sites []site.Site, lost bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.present = sites; lost && c.lost.IsZero() {
		c.lost = time.Now()
	}
	for _, s := range sites {
		c.sites[s] = true
	}
}

// forgetSites keeps only those that are still in the tab. The caller holds the lock.
func (c *camera) forgetSites() {
	maps.DeleteFunc(c.sites, func(s site.Site, _ bool) bool { return !slices.Contains(c.present, s) })
}

// Roll starts filming, if the browser can.
func (c *camera) Roll(within engine.Size, every time.Duration) {
	if c.stop == nil {
		c.stop = c.film(within, every, c.keep)
	}
}

// Rolling reports whether it is filming.
func (c *camera) Rolling() bool { return c.stop != nil }

func (c *camera) keep(jpeg []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bytes > maxFootageBytes {
		var thinned []exposure
		for pair := range slices.Chunk(c.footage, 2) {
			if thinned = append(thinned, pair[0]); len(pair) == 2 {
				c.bytes -= len(pair[1].JPEG)
			}
		}
		c.footage = thinned
	}
	c.footage, c.bytes = append(c.footage, exposure{time.Now(), jpeg}), c.bytes+len(jpeg)
}

// Exposed reports whether there is anything for Take.
func (c *camera) Exposed() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.footage) > 0
}

// Take returns the pictures from before a time. If a site that r may not see has been in the tab since the last Take, it cuts instead.
func (c *camera) Take(r *engine.Reader, before time.Time) (footage []exposure) {
	c.mu.Lock()
	for len(c.footage) > 0 && c.footage[0].At.Before(before) {
		footage, c.bytes, c.footage = append(footage, c.footage[0]), c.bytes-len(c.footage[0].JPEG), c.footage[1:]
	}
	sites := slices.Collect(maps.Keys(c.sites))
	c.forgetSites()
	c.mu.Unlock()
	if slices.ContainsFunc(sites, func(s site.Site) bool { return !r.Shows(s) }) {
		c.Cut()
		return nil
	}
	return footage
}

// Cut stops filming, and destroys the pictures that have not been taken.
func (c *camera) Cut() {
	if c.stop != nil {
		c.stop()
		c.stop = nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.footage, c.bytes = nil, 0
	c.forgetSites()
}

// Lost returns when the tab closed or went to the user, if it has. The camera is of no use after that.
func (c *camera) Lost() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lost
}

// Close frees the camera.
func (c *camera) Close() {
	c.Cut()
	c.unfollow()
}
