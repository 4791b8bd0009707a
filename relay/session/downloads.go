package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/relay/files"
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
	waiting := false
	for _, d := range c.s.pageDownloads() {
		if refusal := c.s.refusalOf(d); c.shows(d.Site) || refusal != nil && (!again || !errors.Is(refusal, ErrWaiting)) {
			continue
		}
		var err error
		if !waiting {
			err = gate{c}.Require(ctx, d.Site, engine.Read)
		}
		if waiting = waiting || errors.Is(err, ErrWaiting) || ctx.Err() != nil; waiting {
			err = ErrWaiting
			c.s.note("A download from " + d.Site.String() + " is waiting for the user's approval; once they give it, the next reply has its path.")
		}
		c.s.update(func() {
			if len(c.s.refusals) > maxTabs*maxDownloads {
				clear(c.s.refusals)
			}
			c.s.refusals[d.ID] = err
		})
	}
}

func (s *Session) refusalOf(d tabstate.Download) error {
	return locked(s, func() error { return s.refusals[d.ID] })
}

func (s *Session) pageDownloads() (downloads []tabstate.Download) {
	for _, tab := range s.allTabs() {
		downloads = append(downloads, tab.page.Downloads()...)
	}
	return downloads
}

// Downloads brings the session's list up to date and returns it, with the entries that are new or have just ended.
// With collect set, files are moved to output. One that is still being copied counts as still downloading.
func (c *Call) Downloads(ctx context.Context, output files.Output, collect bool) (all, changed []Download) {
	s := c.s
	news := slices.Concat(c.untold, c.noticeDownloads(output, collect))
	c.untold = nil
	c.awaitCopies(ctx)

	s.collecting.Lock()
	defer s.collecting.Unlock()
	s.copies = slices.DeleteFunc(s.copies, func(job *downloadCopy) bool {
		select {
		case <-job.done:
			s.enterDownload(job.result)
			news = append(news, job.result.guid)
			return true
		default:
			return false
		}
	})
	for _, d := range s.downloads {
		if all = append(all, *d); slices.Contains(news, d.guid) {
			changed = append(changed, *d)
		}
	}
	return all, changed
}

// AwaitDownload waits for the end of one of a tab's downloads, and leaves the news of it for the next call of Downloads.
func (c *Call) AwaitDownload(ctx context.Context, id string, output files.Output, collect bool) (Download, error) {
	for root := c.root(); ; {
		all, changed := root.Downloads(ctx, output, collect)
		for _, d := range changed {
			root.untold = append(root.untold, d.guid)
		}
		if i := slices.IndexFunc(all, func(d Download) bool { return d.guid == id }); i < 0 {
			return Download{}, errors.New("the download is no longer known; start it again")
		} else if all[i].Ended() {
			return all[i], nil
		}
		if err := engine.Sleep(ctx, 30*time.Millisecond); err != nil {
			return Download{}, err
		}
	}
}

// noticeDownloads enters what the tabs have newly reported, starts fetching what has ended, and returns the GUIDs of the news.
func (c *Call) noticeDownloads(output files.Output, collect bool) (news []string) {
	s := c.s
	s.collecting.Lock()
	defer s.collecting.Unlock()
	for _, tab := range s.allTabs() {
		for _, d := range tab.page.Downloads() {
			index := slices.IndexFunc(s.downloads, func(known *Download) bool { return known.guid == d.ID })
			copying := slices.ContainsFunc(s.copies, func(job *downloadCopy) bool { return job.guid == d.ID })
			if copying || index >= 0 && (s.downloads[index].Ended() || !d.Ended) {
				continue
			}
			entry, known := c.receive(d)
			if !known {
				continue
			}
			if d.Ended && entry.Failure == "" {
				s.copies = append(s.copies, s.startCopy(tab, d, entry, output, collect))
			}
			if s.enterDownload(entry); index < 0 || entry.Ended() {
				news = append(news, d.ID)
			}
		}
	}
	return news
}

// enterDownload adds or replaces an entry. The caller holds s.collecting.
func (s *Session) enterDownload(entry Download) {
	if index := slices.IndexFunc(s.downloads, func(known *Download) bool { return known.guid == entry.guid }); index >= 0 {
		s.downloads[index] = &entry
	} else {
		s.downloads = append(s.downloads[max(0, len(s.downloads)+1-maxDownloads):], &entry)
	}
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
func (c *Call) receive(d tabstate.Download) (_ Download, known bool) {
	if !c.shows(d.Site) {
		refusal := c.s.refusalOf(d)
		withheld := Download{guid: d.ID, Name: "a file from " + d.Site.String(), Failure: fmt.Sprint(refusal)}
		return withheld, refusal != nil && !errors.Is(refusal, ErrWaiting)
	}
	return Download{guid: d.ID, Name: d.Name, Size: d.Size, Failure: d.Error}, true
}
