package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/relay/files"
	"github.com/mcpextension/mcp-extension/relay/page"
	"github.com/mcpextension/mcp-extension/store"
)

const maxDownloads = 500

// Download is a download as the agent may know it.
type Download struct {
	Name     string
	SavePath string // set once it has arrived
	Size     int64
	Failure  string
	Awaited  bool // it has been the result of waiting for a download

	guid string
}

// Ended reports whether the download has arrived or failed.
func (d Download) Ended() bool { return d.SavePath != "" || d.Failure != "" }

// AskAboutDownloads asks the user about each download from a site with no grant. One that they left
// unanswered is asked about again only if again is set, so that it does not hold up every later call.
func (c *Call) AskAboutDownloads(ctx context.Context, again bool) {
	reading, waiting := gate{c, store.Read}, false
	for _, d := range c.s.pageDownloads() {
		if refusal := c.s.refusalOf(d); reading.Shows(d.Site) || refusal != nil && (!again || !errors.Is(refusal, ErrWaiting)) {
			continue
		}
		var err error
		if !waiting {
			err = reading.Require(ctx, d.Site)
		}
		if waiting = waiting || errors.Is(err, ErrWaiting) || ctx.Err() != nil; waiting {
			err = ErrWaiting
			c.s.note("A download from " + d.Site + " is waiting for the user's approval; once they give it, the next reply has its path.")
		}
		c.s.update(func() {
			if len(c.s.refusals) > maxTabs*maxDownloads {
				clear(c.s.refusals)
			}
			c.s.refusals[d.GUID] = err
		})
	}
}

func (s *Session) refusalOf(d page.Download) error {
	return locked(s, func() error { return s.refusals[d.GUID] })
}

func (s *Session) pageDownloads() (downloads []page.Download) {
	for _, tab := range s.allTabs() {
		downloads = append(downloads, tab.page.Downloads()...)
	}
	return downloads
}

// Downloads brings the session's list up to date and returns it, with the entries that are new or have just ended.
// With collect set, files are moved to output.
func (c *Call) Downloads(ctx context.Context, output files.Output, collect bool) (all, changed []Download) {
	s := c.s
	s.collecting.Lock()
	defer s.collecting.Unlock()
	for _, d := range s.pageDownloads() {
		index := slices.IndexFunc(s.downloads, func(known *Download) bool { return known.guid == d.GUID })
		if index >= 0 && (s.downloads[index].Ended() || !d.Ended) {
			continue
		}
		entry, known := c.receive(ctx, d, output, collect)
		if !known {
			continue
		}
		if changed = append(changed, entry); index >= 0 {
			s.downloads[index] = &entry
		} else {
			s.downloads = append(s.downloads[max(0, len(s.downloads)+1-maxDownloads):], &entry)
		}
	}
	for _, d := range s.downloads {
		all = append(all, *d)
	}
	return all, changed
}

// TakeDownload returns the oldest ended download that no wait has returned yet.
func (c *Call) TakeDownload() (Download, bool) {
	c.s.collecting.Lock()
	defer c.s.collecting.Unlock()
	for _, d := range c.s.downloads {
		if d.Ended() && !d.Awaited {
			d.Awaited = true
			return *d, true
		}
	}
	return Download{}, false
}

// receive returns what the agent may know of a download, which is nothing while the user has not answered.
func (c *Call) receive(ctx context.Context, d page.Download, output files.Output, collect bool) (_ Download, known bool) {
	if !c.Allows(d.Site, store.Read) {
		refusal := c.s.refusalOf(d)
		return Download{guid: d.GUID, Name: "a file from " + d.Site, Failure: fmt.Sprint(refusal)}, refusal != nil && !errors.Is(refusal, ErrWaiting)
	}
	entry := Download{guid: d.GUID, Name: d.Name, Size: d.Size, Failure: d.Error}
	if !d.Ended || d.Error != "" {
		return entry, true
	}
	var err error
	if entry.SavePath, err = c.s.keep(ctx, d, output, collect); err != nil {
		entry.Failure = fmt.Sprintf("the browser saved it as %s, but it could not be fetched: %v", d.Path, err)
	}
	return entry, true
}

// keep returns a path at which the agent can find a finished download.
func (s *Session) keep(ctx context.Context, d page.Download, output files.Output, collect bool) (string, error) {
	conn, venue := locked(s, func() *connection { return s.conn }), locked(s, func() *Venue { return s.venue })
	if conn == nil {
		return "", errors.New("the session is disconnected")
	}
	name := d.Name
	if name == "" {
		name = path.Base(strings.ReplaceAll(d.Path, `\`, "/"))
	}
	// A paired browser's path means nothing here, even if a file of that name happens to exist.
	if info, err := os.Stat(d.Path); err != nil || info.Size() != d.Size || conn.bridge != nil && conn.bridge.Link().Paired() {
		return output.Save(name, func(w io.Writer) error { return conn.browser.CopyDownload(ctx, w, d.GUID) })
	}
	if !collect && !venue.Temporary {
		return d.Path, nil
	}
	saved, err := output.Save(name, func(w io.Writer) error {
		file, err := os.Open(d.Path)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(w, file)
		return err
	})
	if err == nil {
		_ = os.Remove(d.Path) // A second copy does no harm.
	}
	return saved, err
}
