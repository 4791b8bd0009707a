package flow

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const (
	maxNearest   = 10
	maxLineRunes = 160
)

var (
	snapshotMarks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` \[(ref=\w+|active|cursor=\w+)\]|:$`) })
	// These words are in most errors, and say nothing of the step.
	commonWords = strings.Fields("a an and at cannot element error exact getbyrole is it matches name no of on page see snapshot take " +
		"the there to true what")
)

var complaint = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^- (alert\b|.*\b(invalid|error|is required|must|failed|already|not (a )?valid|not allowed)\b)`)
})

// IsComplaint reports whether a line of a snapshot reads like an application's objection to what was entered.
func IsComplaint(line string) bool { return complaint().MatchString(line) }

// Nearest picks the lines of a snapshot that tell most of why a step failed: alerts and dialogs, and whatever shares words
// with the error, such as the buttons that are there in place of a missing one. They keep their order.
func Nearest(snapshot, failure string) []string {
	wanted := slices.DeleteFunc(wordsOf(failure), func(word string) bool { return slices.Contains(commonWords, word) })
	type line struct {
		text         string
		place, score int
	}
	var lines []line
	for text := range strings.Lines(snapshot) {
		text = snapshotMarks().ReplaceAllString(strings.TrimSpace(text), "")
		words := wordsOf(text)
		if len(words) < 2 || strings.HasPrefix(text, "- /") {
			continue
		}
		l := line{text: text, place: len(lines)}
		if runes := []rune(text); len(runes) > maxLineRunes {
			l.text = string(runes[:maxLineRunes]) + "…"
		}
		for _, word := range wanted {
			if slices.Contains(words, word) {
				l.score += 2
			}
		}
		if IsComplaint(text) {
			l.score += 5
		}
		switch words[0] {
		case "alert", "alertdialog", "dialog":
			l.score += 5
		case "heading":
			l.score++
		}
		lines = append(lines, l)
	}
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(b.score, a.score) })
	lines = lines[:min(len(lines), maxNearest)]
	slices.SortFunc(lines, func(a, b line) int { return cmp.Compare(a.place, b.place) })
	nearest := make([]string, len(lines))
	for i, l := range lines {
		nearest[i] = l.text
	}
	return nearest
}

// wordsOf gives the first words of a text, in lower case.
func wordsOf(text string) []string {
	const most = 50
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return words[:min(len(words), most)]
}
