package review

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/mcpextension/mcp-extension/internal/journal"
)

// Line says what a step did to what, as in `click button "Pay"`.
func Line(step journal.Entry) string {
	words := []string{step.Action}
	if key := namedKey(step); key != "" && step.Subject != "" {
		words = append(words, key, "in")
	} else if key != "" {
		words = append(words, key)
	}
	return strings.TrimSpace(strings.Join(append(words, step.Subject), " "))
}

// namedKey returns the chord that a step pressed, unless that types something.
func namedKey(step journal.Entry) string {
	if len(step.Code) == 0 || step.Code[0].Method != "press" || len(step.Code[0].Args) == 0 {
		return ""
	}
	chord, _ := step.Code[0].Args[0].(string)
	switch strings.ToLower(chord[strings.LastIndexByte(chord, '+')+1:]) {
	case "enter", "tab", "escape", "backspace", "delete", "home", "end", "pageup", "pagedown",
		"arrowup", "arrowdown", "arrowleft", "arrowright":
		return chord
	}
	return ""
}

const (
	// runLength is how many words in a row a name must share with a longer text to count as a quotation of it.
	runLength = 3
	// maxRuns bounds the memory of Typed: it has two generations of this many.
	maxRuns = 50_000
)

// Typed remembers what a session has typed, because pages put that into names: a new item's checkbox is named after it.
// It keeps hashes only. The zero value is empty, and it is safe for concurrent use.
type Typed struct {
	mu           sync.Mutex // guards the fields below
	seed         maphash.Seed
	newer, older map[uint64]bool
}

// Add remembers a text.
func (t *Typed) Add(text string) {
	words := wordsOf(text, maxRuns)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.newer == nil {
		t.seed, t.newer = maphash.MakeSeed(), map[uint64]bool{}
	} else if len(t.newer) >= maxRuns {
		t.older, t.newer = t.newer, map[uint64]bool{}
	}
	for at, n := 0, min(len(words), runLength); n > 0 && at+n <= len(words); at++ {
		t.newer[t.hash(text, words[at:at+n])] = true
	}
}

// Hide puts an ellipsis wherever an element's summary quotes something that was typed. The role before the name stays.
func (t *Typed) Hide(summary string) string {
	start := strings.IndexByte(summary, '"') + 1
	name := strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(summary[start:])
	words := wordsOf(name, len(name))
	typed := make([]bool, len(words))
	t.mu.Lock()
	defer t.mu.Unlock()
	for at := 0; t.newer != nil && at < len(words); at++ {
		for n := 1; n <= runLength && at+n <= len(words); n++ {
			if run := t.hash(name, words[at:at+n]); t.newer[run] || t.older[run] {
				copy(typed[at:], slices.Repeat([]bool{true}, n))
			}
		}
	}
	if start == 0 || !slices.Contains(typed, true) {
		return summary
	}
	shown, from := []string{summary[:start]}, 0
	for i, w := range words {
		if typed[i] && (i == 0 || !typed[i-1]) {
			shown = append(shown, name[from:w.start], "…")
		}
		if typed[i] {
			from = w.end
		}
	}
	return strings.Join(append(shown, name[from:]), "")
}

func (t *Typed) hash(text string, run []word) uint64 {
	var h maphash.Hash
	h.SetSeed(t.seed)
	for _, w := range run {
		h.WriteString(strings.ToLower(text[w.start:w.end]))
		h.WriteByte(0)
	}
	return h.Sum64()
}

type word struct{ start, end int }

// wordsOf finds runs of letters and digits. In a script that is written without spaces, each letter counts as one.
func wordsOf(text string, most int) (words []word) {
	open := false
	for at, r := range text {
		end := at + len(string(r))
		switch alone := r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai); {
		case !alone && !unicode.In(r, unicode.L, unicode.N, unicode.M):
			open = false
		case open && !alone:
			words[len(words)-1].end = end
		case len(words) == most:
			return words
		default:
			words, open = append(words, word{at, end}), !alone
		}
	}
	return words
}
