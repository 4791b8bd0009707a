package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/bridge"
	"github.com/mcpextension/mcp-extension/relay/consent"
	"github.com/mcpextension/mcp-extension/store"
)

const (
	clientTimeout    = time.Minute // after which many clients give up on a call
	callPatience     = 50 * time.Second
	progressInterval = 2 * time.Second
	denialMemory     = 30 * time.Second
	goAheadMemory    = 5 * time.Minute // for an action that the user allowed after its call had given up
	helpTopic        = "help in "
	stepTopic        = "step "
	clipboardTopic   = "the clipboard"
)

var (
	// ErrDenied is the user's Deny.
	ErrDenied = errors.New("denied")
	// ErrWaiting means that the prompt is still open.
	ErrWaiting = errors.New("waiting for approval")

	errNoUser = errors.New("there is no user to ask in this browser")
)

// prompt is the session's one open question. It stays open when the call that raised it gives up.
type prompt struct {
	topic    string
	cancel   context.CancelFunc
	done     chan struct{}
	err      error
	answered time.Time
	waiters  int
}

func (p *prompt) isHelp() bool { return strings.HasPrefix(p.topic, helpTopic) }

// leavesNoGrant reports whether the answer would be lost if no call were waiting for it.
func (p *prompt) leavesNoGrant() bool {
	return p.isHelp() || strings.HasPrefix(p.topic, stepTopic) && p.err == nil
}

// patience is how long the call can still wait for the user, and reply before its client gives up.
// A call that has outlived that moment has a client that waits longer.
func (c *Call) patience() time.Duration {
	if age := time.Since(c.made); age < clientTimeout && !c.request.Patient {
		return max(callPatience-age, time.Second)
	}
	return callPatience
}

// ask puts a question, or joins the open one on the same topic. put shows it and applies the answer.
func (c *Call) ask(ctx context.Context, topic string, put func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, c.patience(),
		fmt.Errorf("%w: the user has not answered in the browser yet. Tell them, then make the same call again", ErrWaiting))
	defer cancel()
	defer func() { c.root().grantsAt = time.Time{} }()
	for {
		p, err := c.s.joinPrompt(topic, put)
		if err != nil {
			return err
		}
		err = c.awaitPrompt(ctx, p)
		c.s.update(func() { p.waiters-- })
		if err != nil {
			return err
		}
		if p.topic == topic {
			return p.err
		}
	}
}

func denial(topic string) error {
	if strings.HasPrefix(topic, stepTopic) {
		return errStepDenied
	}
	return fmt.Errorf("the user %w access to %s. Do not ask again unless they tell you to", ErrDenied, topic)
}

func (s *Session) joinPrompt(topic string, put func(context.Context) error) (*prompt, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.denied[topic]) < denialMemory {
		return nil, denial(topic)
	}
	if p := s.unclaimed; p != nil && p.topic == topic {
		if s.unclaimed = nil; p.isHelp() || time.Since(p.answered) < goAheadMemory {
			return p, nil
		}
	}
	if p := s.prompt; p != nil {
		if p.topic != topic && !p.isHelp() && p.waiters == 0 {
			p.cancel() // The agent has moved on.
		}
		p.waiters++
		return p, nil
	}
	ctx, cancel := context.WithCancel(s.life)
	p := &prompt{topic: topic, cancel: cancel, done: make(chan struct{}), waiters: 1}
	s.prompt = p
	go func() {
		defer close(p.done)
		defer cancel()
		p.err = safely.Call(func() error { return put(ctx) })
		s.update(func() {
			if errors.Is(p.err, ErrDenied) {
				s.denied[topic], p.err = time.Now(), denial(topic)
			}
			if s.prompt, p.answered = nil, time.Now(); p.leavesNoGrant() && p.waiters == 0 {
				s.unclaimed = p
			}
			s.restartIdleTimer()
		})
	}()
	return p, nil
}

func (c *Call) awaitPrompt(ctx context.Context, p *prompt) error {
	for {
		if c.request.Progress != nil {
			c.request.Progress("Waiting for the user to answer in the browser")
		}
		select {
		case <-p.done:
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(progressInterval):
		}
	}
}

func (s *Session) withdrawPrompt() {
	if p := locked(s, func() *prompt { return s.prompt }); p != nil {
		p.cancel()
		<-p.done
	}
}

// put shows a question in the session's browser, again if the socket drops meanwhile.
func (s *Session) put(ctx context.Context, question protocol.Question) (protocol.Answer, error) {
	question.OnceOnly, question.Shared, question.Terms = s.options.Anonymous, s.options.OpenToAll, true
	conn := locked(s, func() *connection { return s.conn })
	if conn == nil || conn.bridge == nil {
		return protocol.Answer{}, errNoUser
	}
	for {
		answer, err := conn.bridge.Ask(ctx, question)
		switch {
		case locked(s, func() bool { return s.stopped }):
			return answer, errStopped
		case !errors.Is(err, protocol.CodeDetached):
			return answer, err
		}
		if again, err := conn.bridge.Revive(ctx); err != nil || !again {
			return answer, errors.New("the question was lost with the connection to the browser; make the call again")
		}
	}
}

// askForSite asks about a site, or about consent.Clipboard.
func (c *Call) askForSite(ctx context.Context, site string) error {
	question, topic := protocol.Question{Kind: protocol.KindSite, Site: site}, site
	if site == consent.Clipboard {
		question, topic = protocol.Question{Kind: protocol.KindClipboard}, clipboardTopic
	}
	err := c.ask(ctx, topic, func(ctx context.Context) error {
		answer, err := c.s.put(ctx, question)
		if err != nil {
			return err
		}
		return c.s.grant(locked(c.s, func() *connection { return c.s.conn }), answer, site)
	})
	c.approved[site] = err == nil
	return err
}

// grant applies an answer to the sites that it was about.
func (s *Session) grant(conn *connection, answer protocol.Answer, sites ...string) error {
	backend, who := locked(s, func() *Backend { return s.backend }), s.identity()
	var expires time.Time
	switch answer.Decision {
	case protocol.Once, protocol.Always:
	case protocol.Hour:
		expires = time.Now().Add(time.Hour)
	case protocol.Day:
		expires = time.Now().Add(24 * time.Hour)
	case protocol.Never:
		s.addToNeverList(sites[len(sites)-1])
		return ErrDenied
	default:
		return ErrDenied
	}
	for _, site := range sites {
		g := store.Grant{
			Client: who.Client, Profile: conn.profile().ID, Site: consent.Widen(site, answer.Scope),
			Level: levelFor(answer.ReadOnly, answer.AskEach), Expires: expires,
		}
		if g.Site == "" {
			continue
		}
		// In place of a lasting limit, a timed grant would leave none when it ends.
		isLimit := func(old store.Grant) bool {
			return (old.Site == site || old.Site == g.Site) && old.Level != store.Act && old.Expires.IsZero()
		}
		overLimit := !expires.IsZero() && slices.ContainsFunc(consent.Applicable(s.storedGrants(), g.Client, g.Profile), isLimit)
		if answer.Decision != protocol.Once && !s.options.Anonymous && !overLimit {
			// An older grant for the site itself would outvote this one.
			_, err := backend.Store.Revoke(func(old store.Grant) bool {
				return old.Site == site && old.Level != g.Level && old.Client == g.Client && old.Profile == g.Profile
			})
			if err == nil {
				_, err = backend.Store.AddGrant(g)
			}
			if err == nil {
				continue
			}
			s.note("The approval holds for this session only: " + err.Error() + ".")
		}
		s.update(func() { s.once = append(s.once, g) })
	}
	return nil
}

func levelFor(readOnly, askEach bool) store.Level {
	switch {
	case readOnly:
		return store.Read
	case askEach:
		return store.Ask
	default:
		return store.Act
	}
}

type pick struct {
	conn   *connection
	answer protocol.Answer
	err    error
}

// askForTab shows the prompt in every wanted profile, those that turn up later too. The first answer wins.
func (s *Session) askForTab(ctx context.Context, backend *Backend, wanted func(protocol.Profile) bool, question protocol.Question) error {
	if locked(s, func() bool { return s.conn != nil }) { // The user answered an earlier call's prompt just now.
		return nil
	}
	ctx, cancel := context.WithCancel(ctx)
	picks := make(chan pick)
	asked := map[*bridge.Link]bool{}
	open := 0
	defer func() {
		for cancel(); open > 0; open-- {
			if loser := <-picks; loser.err == nil {
				loser.conn.browser.Leave()
			}
		}
	}()
	for {
		if open == 0 && backend.Hub.Await(ctx, browserPatience, wanted) == nil {
			return errors.Join(context.Cause(ctx), backend.Diagnose())
		}
		links, changed := backend.Hub.Links()
		for _, link := range links {
			if wanted(link.Profile) && !asked[link] {
				asked[link] = true
				open++
				go func() {
					var p pick
					p.err = safely.Call(func() error {
						p = s.askIn(ctx, backend.Hub, link, question)
						return p.err
					})
					picks <- p
				}()
			}
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		case p := <-picks:
			if open--; p.err == nil {
				return s.takePick(backend, p, question.Site)
			}
			if !errors.Is(p.err, protocol.CodeDetached) {
				return p.err
			}
		}
	}
}

func (s *Session) askIn(ctx context.Context, hub *bridge.Hub, link *bridge.Link, question protocol.Question) (p pick) {
	if p.conn, p.err = s.begin(ctx, hub, link); p.err != nil {
		return p
	}
	if place := s.lastPlace(); place.Run == link.Profile.Run {
		question.Tab = place.Tab
	}
	if p.answer, p.err = p.conn.bridge.Ask(ctx, question); p.err != nil {
		p.conn.browser.Leave()
	}
	return p
}

func (s *Session) takePick(backend *Backend, p pick, site string) error {
	if err := s.grant(p.conn, p.answer, p.answer.Site, site); err != nil {
		p.conn.browser.Leave()
		return err
	}
	if s.nameIsFree(backend) {
		if err := backend.Store.NameProfile(s.options.ProfileName, p.conn.profile().ID); err != nil {
			s.note("The profile's name was not stored: " + err.Error() + ".")
		}
	}
	s.update(func() { s.readOnly, s.askEach = p.answer.ReadOnly, p.answer.AskEach })
	s.admit(p.conn, p.answer.Tab)
	return nil
}

// RequestHelp hands the call's tab to the user, and reports whether they pressed Done.
func (c *Call) RequestHelp(ctx context.Context, message string) (done bool, err error) {
	tab, err := c.takeTab(ctx)
	if err != nil {
		return false, err
	}
	if err := c.RefuseReadOnly(); err != nil {
		return false, err
	}
	err = c.ask(ctx, helpTopic+tab.Name, func(ctx context.Context) error {
		answer, err := c.s.put(ctx, protocol.Question{Kind: protocol.KindHelp, Tab: tab.window.ID(), Message: message})
		if err == nil && answer.Decision == protocol.Deny {
			return errDeclined
		}
		return err
	})
	if errors.Is(err, errDeclined) {
		return false, nil
	}
	return err == nil, err
}

var errDeclined = errors.New("the user declined to help")
