package engine

import (
	"context"
	"slices"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/site"
)

// maxFootageBytes bounds what a camera holds. Past it, every other picture goes.
const maxFootageBytes = 8 << 20

// Exposure is a picture of the tab.
type Exposure struct {
	At   time.Time
	JPEG []byte
}

// Camera films a tab beside whatever else is done to it. Its pictures are not masked, so it also notes every site
// that has been in the tab, and hands them over only if the gate allows all of those.
type Camera struct {
	page    *Page
	unwatch func()
	stop    func() // nil while it is not rolling

	// The page's lock guards these.
	footage []Exposure
	bytes   int
	sites   map[site.Site]bool
	lost    time.Time
}

// Camera returns one that is not rolling yet. It must be closed.
func (r *Reader) Camera() *Camera {
	p := r.page
	c := &Camera{page: p, sites: map[site.Site]bool{}}
	_, c.unwatch = p.watch(context.Background(), func() error {
		if p.lost() != nil && c.lost.IsZero() {
			c.lost = time.Now()
		}
		for _, f := range p.state.Frames.All() {
			c.sites[f.Site] = true
		}
		if p.state.Frames.Unlisted {
			c.sites[site.Site{}] = true
		}
		return nil
	})
	return c
}

// Roll starts filming, if the browser can.
func (c *Camera) Roll(within Size, every time.Duration) {
	if filmer, able := c.page.tab.(driver.Filmer); able && c.stop == nil {
		c.stop = filmer.Film(within, every, c.keep)
	}
}

// Rolling reports whether it is filming.
func (c *Camera) Rolling() bool { return c.stop != nil }

func (c *Camera) keep(jpeg []byte) {
	c.page.mu.Lock()
	defer c.page.mu.Unlock()
	if c.bytes > maxFootageBytes {
		var thinned []Exposure
		for pair := range slices.Chunk(c.footage, 2) {
			if thinned = append(thinned, pair[0]); len(pair) == 2 {
				c.bytes -= len(pair[1].JPEG)
			}
		}
		c.footage = thinned
	}
	c.footage, c.bytes = append(c.footage, Exposure{time.Now(), jpeg}), c.bytes+len(jpeg)
}

// Exposed reports whether there is anything for Take.
func (c *Camera) Exposed() bool { return locked(c.page, func() bool { return len(c.footage) > 0 }) }

// Take returns the pictures from before a time. If a site that r may not see has been in the tab since the last Take, it cuts instead.
func (c *Camera) Take(r *Reader, before time.Time) (footage []Exposure) {
	var sites map[site.Site]bool
	c.page.update(func() {
		for len(c.footage) > 0 && c.footage[0].At.Before(before) {
			footage, c.bytes, c.footage = append(footage, c.footage[0]), c.bytes-len(c.footage[0].JPEG), c.footage[1:]
		}
		sites, c.sites = c.sites, map[site.Site]bool{}
	})
	for s := range sites {
		if !r.shows(s) {
			c.Cut()
			return nil
		}
	}
	return footage
}

// Cut stops filming, and destroys the pictures that have not been taken.
func (c *Camera) Cut() {
	if c.stop != nil {
		c.stop()
		c.stop = nil
	}
	c.page.update(func() { c.footage, c.bytes, c.sites = nil, 0, map[site.Site]bool{} })
}

// Lost returns when the tab closed or went to the user, if it has. The camera is of no use after that.
func (c *Camera) Lost() time.Time { return locked(c.page, func() time.Time { return c.lost }) }

// Close frees the camera.
func (c *Camera) Close() {
	c.Cut()
	c.unwatch()
}

// InViewport maps points from a document's viewport to the tab's.
func (r *Reader) InViewport(ctx context.Context, d *Document, points []Point) ([]Point, error) {
	return r.toViewport(ctx, d.frame, points)
}

// Shows reports whether a site may be seen.
func (r *Reader) Shows(s site.Site) bool { return r.shows(s) }
