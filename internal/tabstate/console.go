package tabstate

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/site"
)

const (
	maxMessages     = 1000
	maxMessageBytes = 2000
)

// Message is a console message or an uncaught error.
type Message struct {
	Type     string // log, info, debug, warning, error, …
	Text     string
	Location string
	Uncaught bool
	Number   int // counts from 1 in each tab

	site site.Site
	time float64
}

// SiteOfMessage returns the site that a message came from.
func SiteOfMessage(m Message) site.Site { return m.site }

// Console is a tab's latest messages.
type Console struct {
	messages  []Message
	total     int
	pageStart int // total when the present page began
	overflow  int // total when the browser was last seen to have dropped some, plus one
}

// Messages returns those of the present page, or of all, in the order of their time, and whether older ones were dropped.
func (c *Console) Messages(all bool) (messages []Message, dropped bool) {
	first := c.pageStart
	if all {
		first = 0
	}
	oldest := c.total - len(c.messages)
	messages = slices.Clone(c.messages[max(0, first-oldest):])
	slices.SortStableFunc(messages, func(a, b Message) int { return cmp.Compare(a.time, b.time) })
	return messages, oldest > first || c.overflow > first
}

// Logged is a message of a page's own. It names a site and no frame, because it may be told after its document has gone.
type Logged struct {
	Message
	Site site.Site
	Time float64 // on any clock that all of the tab's messages share
}

func (e Logged) apply(t *Tab, _ time.Time) {
	c, m := &t.Console, e.Message
	c.total++
	m.Number, m.Text, m.Location, m.site, m.time = c.total, Clip(m.Text, maxMessageBytes), Clip(m.Location, maxURLBytes), e.Site, e.Time
	c.messages = appendBounded(c.messages, m, maxMessages)
}

// MessagesLost means that the browser dropped messages before those that follow.
type MessagesLost struct{}

func (MessagesLost) apply(t *Tab, _ time.Time) { t.Console.overflow = t.Console.total + 1 }

// BrowserLogged is a message of the browser's own. It names no frame, so it gets a site only if the request
// that it is about is known, or if every frame that could have caused it is of one site.
type BrowserLogged struct {
	Message
	Time    float64
	Process ProcessID
	Request RequestID
	URL     string
}

func (e BrowserLogged) apply(t *Tab, now time.Time) {
	sites := map[site.Site]bool{}
	if r := t.Requests.byID[e.Request]; r != nil && !r.Redirected {
		sites[r.From] = true
	} else {
		for _, f := range t.Frames.byID {
			if f.Process == e.Process {
				sites[f.Site] = true
			}
		}
	}
	// An error may quote where another site redirected to, which the page itself never learns.
	telling := slices.ContainsFunc(t.Requests.list, func(r *Request) bool {
		return r.Redirected && r.Site != r.From && (strings.HasPrefix(e.URL, r.Site.String()) || strings.Contains(e.Text, r.Site.String()))
	})
	logged := Logged{e.Message, site.Opaque, e.Time}
	for only := range sites {
		if len(sites) == 1 && !telling {
			logged.Site = only
		}
	}
	logged.apply(t, now)
}
