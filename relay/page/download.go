package page

import (
	"cmp"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

const maxDownloads = 100

// Download is a file that the tab has asked the browser to save. The session decides what the agent learns of it.
type Download struct {
	protocol.Download
	Site  string
	Name  string
	Ended bool
	began time.Time
}

type downloadEvent struct {
	FrameID cdp.FrameID `json:"frameId"`
	GUID    string      `json:"guid"`
	URL     string      `json:"url"`
	Name    string      `json:"suggestedFilename"`
}

func (p *Page) downloadBegan(_ string, e *downloadEvent) {
	d := &Download{Site: cmp.Or(browser.SiteOf(e.URL), p.siteOf(e.FrameID)), Name: e.Name, began: time.Now()}
	d.GUID = e.GUID
	p.downloads = append(p.downloads[max(0, len(p.downloads)+1-maxDownloads):], d)
	p.network.downloadsBegun++
}

func (p *Page) downloadEnded(_ string, e *protocol.Download) {
	for _, d := range p.downloads {
		if d.GUID == e.GUID {
			d.Download, d.Ended = *e, true
		}
	}
}

// Downloads returns the tab's latest downloads, oldest first.
func (p *Page) Downloads() (downloads []Download) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, d := range p.downloads {
		downloads = append(downloads, *d)
	}
	return downloads
}
