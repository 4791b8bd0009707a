// Package pattern runs the regular expressions that agents write, which are JavaScript's, without letting one hang a call.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// patience is how long all of one pattern's backtracking may take.
const patience = 2 * time.Second

// ErrSlow means that some texts were not searched.
var ErrSlow = errors.New("the regular expression took too long; simplify it, or leave out lookaround and backreferences")

// Pattern is for one search, by one goroutine.
type Pattern struct {
	linear       *regexp.Regexp
	backtracking *regexp2.Regexp // for what the other cannot say
	spent        time.Duration
	err          error
}

// Compile takes a pattern, bare or as /pattern/flags.
func Compile(source string) (*Pattern, error) {
	if end := strings.LastIndexByte(source, '/'); end > 1 && source[0] == '/' && strings.Trim(source[end+1:], "gimsuy") == "" {
		flags := source[end+1:]
		if source = source[1:end]; strings.Contains(flags, "i") {
			source = "(?i)" + source
		}
	}
	if linear, err := regexp.Compile(source); err == nil {
		return &Pattern{linear: linear}, nil
	}
	backtracking, err := regexp2.Compile(source, regexp2.ECMAScript)
	if err != nil {
		return nil, fmt.Errorf("the regular expression cannot be used (%w); write it as in JavaScript", err)
	}
	return &Pattern{backtracking: backtracking}, nil
}

// MatchString reports whether a text has a match. Once time has run out none has, and Err says so.
func (p *Pattern) MatchString(text string) bool {
	if p.linear != nil {
		return p.linear.MatchString(text)
	}
	if p.err != nil {
		return false
	}
	started := time.Now()
	p.backtracking.MatchTimeout = patience - p.spent
	found, err := p.backtracking.MatchString(text)
	if p.spent += time.Since(started); err != nil || p.spent >= patience {
		p.err = ErrSlow
	}
	return found
}

// Err returns ErrSlow if the search was cut short.
func (p *Pattern) Err() error { return p.err }
