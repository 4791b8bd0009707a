// Package pdftext reads the text of a PDF. PDFium does the work, as WebAssembly with no files and no network,
// in a child process that is killed when it takes too long: no PDF can hang the relay or stay in its memory.
package pdftext

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// Subcommand is the first argument of a process that is to run Child. The second is the Request.
const Subcommand = "pdf-engine"

// The limits.
const (
	MaxFileBytes = 200 << 20
	MaxTextBytes = 8 << 20
	maxMemory    = 512 << 20
	timeLimit    = time.Minute
)

// Problem is why a PDF has no text to give.
type Problem string

func (p Problem) Error() string { return string(p) }

// The problems.
const (
	NotPDF    Problem = "the file is not a PDF; the site may have sent a login page in its place"
	Encrypted Problem = "the PDF is encrypted and needs a password; ask the user for a copy without one"
	Damaged   Problem = "the PDF is damaged, or too complex to read; download it again, or take screenshots of it"
	Scanned   Problem = "the PDF has no text, so it is probably scanned; open it in the tab and take screenshots"
	TooLarge  Problem = "the PDF is over the limit of 200 MB; ask the user for a part of it"
	TooSlow   Problem = "the PDF could not be read within a minute; take screenshots of it"
)

// Request says what to read.
type Request struct {
	Skip  int    // pages
	Bytes int    // reading ends before the page that would pass this, unless that is the first
	Cache string // a folder for the compiled engine, to which no agent may write
}

// Text is some of a PDF's pages, in order.
type Text struct {
	Pages   []Page
	Total   int
	Problem Problem `json:",omitzero"`
}

// Page is the text of one page.
type Page struct {
	Number  int
	Text    string
	Damaged bool
	Cut     bool // at MaxTextBytes
}

// Read reads the PDF in a file.
func Read(ctx context.Context, path string, request Request) (text Text, err error) {
	file, err := os.Open(path)
	if err != nil {
		return text, err
	}
	defer file.Close()
	if err := check(file); err != nil {
		return text, err
	}
	self, err := os.Executable()
	if err != nil {
		return text, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, TooSlow)
	defer cancel()
	argument, _ := json.Marshal(request) // Plain fields cannot fail.
	child := exec.CommandContext(ctx, self, Subcommand, string(argument))
	child.Stdin, child.Env = file, []string{}
	answer, err := child.Output()
	switch {
	case ctx.Err() != nil:
		return text, context.Cause(ctx)
	case errors.As(err, new(*exec.ExitError)):
		return text, Damaged
	case err != nil:
		return text, fmt.Errorf("the PDF engine did not start: %w", err)
	}
	if err = json.Unmarshal(answer, &text); text.Problem != "" {
		return Text{}, text.Problem
	}
	return text, err
}

// check refuses what needs no engine to refuse. Readers accept the header anywhere in the first kilobyte.
func check(file *os.File) error {
	start, err := io.ReadAll(io.NewSectionReader(file, 0, 1024))
	if err != nil {
		return err
	}
	if !bytes.Contains(start, []byte("%PDF-")) {
		return NotPDF
	}
	info, err := file.Stat()
	if err == nil && info.Size() > MaxFileBytes {
		return TooLarge
	}
	return err
}

// Marked is the text with a mark before each page.
func (t Text) Marked() string {
	parts := make([]string, len(t.Pages))
	for i, page := range t.Pages {
		switch {
		case page.Damaged:
			page.Text = "(This page is damaged, or too complex to read.)"
		case page.Text == "":
			page.Text = "(This page has no text; it may be scanned.)"
		case page.Cut:
			page.Text += "\n(The rest of this page is over the limit.)"
		}
		parts[i] = fmt.Sprintf("[Page %d of %d]\n%s", page.Number, t.Total, page.Text)
	}
	return strings.Join(parts, "\n\n")
}

// Outline gives each page's lines below its number, in the shape of a snapshot.
func (t Text) Outline(redact func(string) string) (lines []string) {
	for _, page := range t.Pages {
		lines = append(lines, fmt.Sprintf("- page %d of %d:", page.Number, t.Total))
		for line := range strings.Lines(redact(page.Text)) {
			lines = append(lines, "  - "+strings.TrimSpace(line))
		}
	}
	return lines
}
