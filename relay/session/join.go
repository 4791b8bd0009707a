package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/driver/cdp"
	"github.com/mcpextension/mcp-extension/internal/refs"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/bridge"
	"github.com/mcpextension/mcp-extension/relay/consent"
	"github.com/mcpextension/mcp-extension/store"
)

// joinHub gets in on a stored grant if there is one, and otherwise asks the user for a tab.
func (c *Call) joinHub(ctx context.Context, backend *Backend) error {
	s := c.s
	var asking, admitted bool
	if s.update(func() { asking, admitted = s.prompt != nil, s.conn != nil }); admitted { // By an earlier call's prompt, just now.
		return nil
	}
	stored := s.storedGrants()
	wanted, err := s.wantedProfile(backend)
	if err != nil {
		return err
	}
	if backend.Hub.Await(ctx, browserPatience, wanted) == nil {
		err := backend.Diagnose()
		if links, _ := backend.Hub.Links(); len(links) > 0 {
			err = errors.New("no running browser matches --browser and --profile-dir-name; open that profile, with the extension loaded")
		}
		s.disconnect()
		return cmp.Or(context.Cause(ctx), err)
	}
	client := s.identity().Client
	granted := func(p protocol.Profile) bool {
		return wanted(p) && len(consent.Applicable(stored, client, p.ID)) > 0
	}
	// A name that no profile has yet goes to the one that the user approves in.
	if link := s.grantedLink(ctx, backend, stored, granted); link != nil && !asking && !s.nameIsFree(backend) {
		if err := s.resume(ctx, link); !errors.Is(err, protocol.CodeStopped) {
			return err
		}
		s.note("The user had stopped this client, so a new approval was needed.")
	}
	asked, last := wanted, s.lastPlace().Profile
	remembered := func(p protocol.Profile) bool { return wanted(p) && p.ID == last }
	if last != "" && backend.Hub.Await(ctx, profilePatience, remembered) != nil {
		asked = remembered
	}
	ruledOut, _ := s.readNeverList() // The gate refuses every site while it cannot be read.
	midTask := locked(s, func() bool { return s.lastTab > 0 })
	question := protocol.Question{
		Kind: protocol.KindTab, Site: c.destination.String(), Current: !c.destination.Known() && !midTask,
		OnceOnly: s.options.Anonymous, Shared: s.options.OpenToAll, Terms: true, Never: strings.Join(ruledOut, " "),
	}
	c.approved[question.Site] = true
	return c.ask(ctx, "a tab", func(ctx context.Context) error { return s.askForTab(ctx, backend, asked, question) })
}

// wantedProfile loads the remembered place, and returns a test for the profiles that the flags allow.
func (s *Session) wantedProfile(backend *Backend) (func(protocol.Profile) bool, error) {
	var named string
	if s.options.ProfileName != "" {
		var err error
		if named, err = backend.Store.ProfileNamed(s.options.ProfileName); err != nil {
			return nil, err
		}
	}
	if who := s.identity(); s.lastPlace().Run == "" && !s.options.Anonymous {
		place, _ := backend.Store.Place(who.Client, who.Workspace) // storedGrants has reported any failure.
		s.update(func() { s.place = place })
	}
	return func(p protocol.Profile) bool {
		return (named == "" || p.ID == named) && (s.options.Browser == "" || p.Browser == s.options.Browser)
	}, nil
}

func (s *Session) nameIsFree(backend *Backend) bool {
	named, _ := backend.Store.ProfileNamed(s.options.ProfileName)
	return s.options.ProfileName != "" && named == ""
}

func (s *Session) grantedLink(
	ctx context.Context, backend *Backend, stored []store.Grant, granted func(protocol.Profile) bool,
) *bridge.Link {
	var anywhere, inRemembered bool
	client, last := s.identity().Client, s.lastPlace().Profile
	for _, g := range stored {
		anywhere = anywhere || g.Client == client
		inRemembered = inRemembered || g.Client == client && last != "" && (g.Profile == "" || g.Profile == last)
	}
	if inRemembered {
		if link := backend.Hub.Await(ctx, profilePatience, func(p protocol.Profile) bool { return granted(p) && p.ID == last }); link != nil {
			return link
		}
		return backend.Hub.Await(ctx, 0, granted)
	}
	if !anywhere {
		return nil
	}
	return backend.Hub.Await(ctx, profilePatience, granted)
}

func (s *Session) begin(ctx context.Context, hub *bridge.Hub, link *bridge.Link) (conn *connection, err error) {
	who := s.identity()
	conn = &connection{s: s}
	conn.bridge, err = hub.Begin(ctx, link, protocol.Identity{
		Client: who.Client, Workspace: who.Workspace, Reach: who.Reach,
		Label: cmp.Or(s.options.Label, who.Client), Color: s.options.Color, Group: s.options.Group,
	}, conn)
	conn.browser = cdp.Browser{Browser: conn.bridge}
	return conn, err
}

func (s *Session) resume(ctx context.Context, link *bridge.Link) error {
	conn, err := s.begin(ctx, s.backend.Hub, link)
	if err != nil {
		return err
	}
	place := s.lastPlace()
	tab, err := conn.bridge.Resume(ctx, protocol.Resume{Tab: place.Tab, Run: place.Run})
	if err != nil {
		conn.browser.Leave()
		return err
	}
	if s.admit(conn, tab); tab == nil && place.Tab != 0 && !s.backend.Temporary {
		s.note("The tab that this client last used is gone or in use, so it gets a new background tab.")
	}
	return nil
}

// admit makes conn the session's connection, with its first tab if it has one.
func (s *Session) admit(conn *connection, tab *protocol.Tab) {
	s.update(func() {
		s.conn = conn
		// Back on the remembered tab, the refs of an earlier process go on working.
		if tab != nil && tab.ID == s.place.Tab && s.place.Run == conn.profile().Run && s.refs.Next() == 1 {
			s.refs = refs.New(cmp.Or(s.place.RefSpace, rand.Text()), s.place.NextRef)
		}
		if tab != nil { // In the same step, or a call in between would find no tab and open one.
			s.addTabLocked(cdp.NewTab(conn.bridge.Tab(tab.ID)), *tab, true)
		}
	})
}

// Resumable reports whether a call could find a tab that the client left earlier, as each run of `do` does.
func (c *Call) Resumable() bool {
	return locked(c.s, func() bool { return c.s.lastTab == 0 }) && c.s.options.Stepwise
}
