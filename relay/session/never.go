package session

import (
	"fmt"
	"sync"
	"time"

	"github.com/mcpextension/mcp-extension/internal/never"
	"github.com/mcpextension/mcp-extension/internal/site"
)

// neverList is the user's never-list as it was last read.
type neverList struct {
	mu     sync.Mutex // guards the fields below
	list   never.List
	err    error
	readAt time.Time
}

func (n *neverList) expire() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.readAt = time.Time{}
}

func (s *Session) readNeverList() (never.List, error) {
	n := &s.never
	n.mu.Lock()
	defer n.mu.Unlock()
	if time.Since(n.readAt) > grantsFreshFor {
		n.list, n.err = s.options.Never.Read()
		n.readAt = time.Now()
	}
	return n.list, n.err
}

// refuseNever fails for a site on the never-list, and for every site while the list cannot be read.
func (s *Session) refuseNever(where site.Site) error {
	switch list, err := s.readNeverList(); {
	case err != nil && where.OnWeb():
		return fmt.Errorf("no site can be used until the user has mended their never-list: %w", err)
	case list.Covers(where):
		return fmt.Errorf("%w: %s is on the user's never-list, so no agent may use it. Do not try another way to it", ErrDenied, where)
	default:
		return nil
	}
}

// addToNeverList applies the answer Never.
func (s *Session) addToNeverList(site string) {
	entry, err := never.Parse(site)
	if err == nil {
		_, err = s.options.Never.Set(entry, true)
	}
	if s.never.expire(); err != nil {
		s.note("The site was not put on the never-list: " + err.Error() + ".")
	}
}
