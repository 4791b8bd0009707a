package engine

import (
	"context"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/site"
)

// Follow tells of each site that is in the tab and of whether the tab is lost, after every change, until stop is called.
// tell runs under the page's lock. The zero site stands for frames that are not known.
func (r *Reader) Follow(tell func(sites []site.Site, lost bool)) (stop func()) {
	p := r.page
	_, stop = p.watch(context.Background(), func() error {
		var sites []site.Site
		for _, f := range p.state.Frames.All() {
			sites = append(sites, f.Site)
		}
		if p.state.Frames.Unlisted {
			sites = append(sites, site.Site{})
		}
		tell(sites, p.lost() != nil)
		return nil
	})
	return stop
}

// Film streams pictures of the tab, beside whatever else is done to it. They are not masked, so the caller must Follow the tab,
// and use them only if every site that was there may be seen. stop is nil if the browser cannot film.
func (r *Reader) Film(within Size, every time.Duration, keep func(jpeg []byte)) (stop func()) {
	if filmer, able := r.page.tab.(driver.Filmer); able {
		return filmer.Film(within, every, keep)
	}
	return nil
}

// InViewport maps points from a document's viewport to the tab's.
func (r *Reader) InViewport(ctx context.Context, d *Document, points []Point) ([]Point, error) {
	return r.toViewport(ctx, d.frame, points)
}

// Shows reports whether a site may be seen.
func (r *Reader) Shows(s site.Site) bool { return r.shows(s) }
