// Package excerpt searches the lines of a snapshot.
package excerpt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// withoutMarks lets a phrase be found although part of it is emphasised or struck out.
var withoutMarks = strings.NewReplacer("*", "", "~~", "", "++", "", "==", "", "__", "")

var record = regexp.MustCompile(`^ *- (row|listitem)\b`)

// Matching returns the indexes of the lines that match.
func Matching(lines []string, matches func(string) bool) []int {
	var hits []int
	for i, line := range lines {
		if matches(line) || matches(withoutMarks.Replace(line)) {
			hits = append(hits, i)
		}
	}
	return hits
}

// WithWords ranks the lines that hold every word: those with a ref first, then the shortest.
func WithWords(lines []string, text string) []int {
	words := strings.Fields(strings.ToLower(text))
	var hits []int
	for i, line := range lines {
		lower := strings.ToLower(line)
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(lower, word) }) {
			hits = append(hits, i)
		}
	}
	cost := func(i int) int {
		if strings.Contains(lines[i], "[ref=") {
			return len(strings.TrimSpace(lines[i]))
		}
		return len(lines[i]) + 1<<20
	}
	slices.SortStableFunc(hits, func(a, b int) int { return cost(a) - cost(b) })
	return hits
}

// Count says how many matches there are, and how many are shown.
func Count(found, limit int) string {
	switch {
	case found == 0:
		return "No matches found."
	case found > limit:
		return fmt.Sprintf("Found %d matches; here are %d.", found, limit)
	default:
		return fmt.Sprintf("Found %d %s.", found, map[bool]string{true: "match", false: "matches"}[found == 1])
	}
}

// Around shows each hit with its ancestors and its nearest neighbours, where the control that it labels often is.
// A hit in a row or a list item brings all of that, unless it is too long to be one record: then it ends in an ellipsis.
func Around(lines []string, hits []int, limit int) string {
	const neighbours, recordLines, neighbourBytes = 2, 40, 200
	indent := func(i int) int { return len(lines[i]) - len(strings.TrimLeft(lines[i], " ")) }
	parents := make([]int, len(lines))
	for i := range lines {
		for parents[i] = i - 1; parents[i] >= 0 && indent(parents[i]) >= indent(i); {
			parents[i] = parents[parents[i]]
		}
	}
	shown, partial := make([]bool, len(lines)), map[int]bool{}
	showRecord := func(start int) {
		for end := start + 1; end-start <= recordLines; end++ {
			if end == len(lines) || indent(end) <= indent(start) {
				copy(shown[start+1:end], slices.Repeat([]bool{true}, end-start))
				return
			}
		}
		partial[start] = true
	}
	for _, hit := range hits[:min(len(hits), limit)] {
		for near := max(0, hit-neighbours); near <= min(len(lines)-1, hit+neighbours); near++ {
			if near != hit && len(lines[near])-indent(near) > neighbourBytes && parents[near] != hit {
				continue
			}
			if parents[near] != hit && (parents[near] != parents[hit] || parents[hit] < 0 && near != hit) {
				continue
			}
			for i := near; i >= 0 && !shown[i]; i = parents[i] {
				shown[i] = true
			}
		}
		for i := hit; i >= 0; i = parents[i] {
			if record.MatchString(lines[i]) {
				showRecord(i)
				break
			}
		}
	}
	kept := []string{Count(len(hits), limit)}
	for i, line := range lines {
		if partial[i] {
			line += " …"
		}
		if shown[i] {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}
