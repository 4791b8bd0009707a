package mask

// state is the longest start of a pattern with which the text so far ends.
type state int32

const root state = 0

type edge struct {
	from state
	by   byte
}

type node struct {
	fallback state // the next longest
	rule     *Rule // of the longest pattern that ends here
}

// automaton finds many patterns in one pass, as Aho and Corasick do. The libraries for that keep their state to themselves,
// and the decoder must go back to an earlier one each time that an escape ends.
type automaton struct {
	nodes    []node
	children map[edge]state
	fromRoot [256]state // where most text stays
	longest  int
}

// newAutomaton grows all patterns a byte at a time, so that each node's fallback is ready before it is needed.
func newAutomaton(patterns []Rule) *automaton {
	a := &automaton{nodes: make([]node, 1), children: map[edge]state{}}
	type tip struct {
		rule *Rule
		at   state
	}
	var growing []tip
	for i := range patterns {
		if patterns[i].Value != "" {
			growing = append(growing, tip{&patterns[i], root})
		}
	}
	for ; len(growing) > 0; a.longest++ {
		unfinished := growing[:0]
		for _, t := range growing {
			t.at = a.child(edge{t.at, t.rule.Value[a.longest]})
			if n := &a.nodes[t.at]; len(t.rule.Value) > a.longest+1 {
				unfinished = append(unfinished, t)
			} else if n.rule == nil || len(n.rule.Value) < len(t.rule.Value) {
				n.rule = t.rule
			}
		}
		growing = unfinished
	}
	return a
}

// child follows an edge, and makes it if it is new.
func (a *automaton) child(e edge) state {
	if child, exists := a.children[e]; exists {
		return child
	}
	child, fallback := state(len(a.nodes)), root
	for at := e.from; at != root && fallback == root; {
		at = a.nodes[at].fallback
		fallback = a.children[edge{at, e.by}]
	}
	a.children[e], a.nodes = child, append(a.nodes, node{fallback, a.nodes[fallback].rule})
	if e.from == root {
		a.fromRoot[e.by] = child
	}
	return child
}

// search is one goroutine's use of an automaton.
type search struct {
	*automaton
	// shortcuts remembers where fallbacks led. Without it, going back could pay for the same long chain again and again.
	shortcuts map[edge]state
}

func (a *automaton) search() *search { return &search{a, map[edge]state{}} }

func (s *search) match(at state) *Rule { return s.nodes[at].rule }

func (s *search) step(from state, by byte) state {
	if from == root {
		return s.fromRoot[by]
	}
	to, known := s.children[edge{from, by}]
	if !known {
		to, known = s.shortcuts[edge{from, by}]
	}
	if !known {
		to = s.step(s.nodes[from].fallback, by)
		s.shortcuts[edge{from, by}] = to
	}
	return to
}
