package tabstate

import (
	"cmp"
	"slices"
	"time"

	"github.com/mcpextension/mcp-extension/internal/site"
)

const maxDownloads = 100

// Download is a file that the tab has asked the browser to save. The session decides what the agent learns of it.
type Download struct {
	DownloadEnded // only its ID is set until Ended is
	Site          site.Site
	Name, URL     string
	Ended         bool
	began         time.Time
}

// Downloads is a tab's latest downloads.
type Downloads struct {
	Begun    int
	Expected int // navigations that the browser said would be downloads
	list     []Download
	hint     bool
}

// All returns them, oldest first.
func (d *Downloads) All() []Download { return slices.Clone(d.list) }

// TakeHint reports, once, that a navigation has ended as those do which turn into a download.
func (d *Downloads) TakeHint() (hint bool) {
	hint, d.hint = d.hint, false
	return hint
}

func (d *Downloads) runningSince(began time.Time) bool {
	return slices.ContainsFunc(d.list, func(one Download) bool { return !one.Ended && one.began.After(began) })
}

// DownloadExpected means that a navigation has turned into a download, which has yet to begin.
type DownloadExpected struct{}

func (DownloadExpected) apply(t *Tab, _ time.Time) {
	t.Downloads.hint = true
	t.Downloads.Expected++
}

// DownloadBegan is a new download.
type DownloadBegan struct {
	Frame         FrameID
	ID, URL, Name string
}

func (e DownloadBegan) apply(t *Tab, now time.Time) {
	d := Download{Site: cmp.Or(site.Of(e.URL), t.Frames.SiteOf(e.Frame)), Name: e.Name, URL: Clip(e.URL, maxURLBytes), began: now}
	d.ID = e.ID
	t.Downloads.list = appendBounded(t.Downloads.list, d, maxDownloads)
	t.Downloads.Begun++
}

// DownloadEnded is a download that has arrived or failed.
type DownloadEnded struct {
	ID    string
	Path  string
	Size  int64
	Error string
}

func (e DownloadEnded) apply(t *Tab, _ time.Time) {
	for i := range t.Downloads.list {
		if d := &t.Downloads.list[i]; d.ID == e.ID {
			d.DownloadEnded, d.Ended = e, true
		}
	}
}
