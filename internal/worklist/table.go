// Package worklist reads the rows that a flow is run for, and keeps the results file by which none is run twice.
package worklist

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/mcpextension/mcp-extension/relay/files"
)

// maxTitleRows is how far down the header is looked for.
const maxTitleRows = 20

// record is a row that is not blank, with the number that a spreadsheet shows beside it.
type record struct {
	number int
	cells  []string
}

// table is a CSV file, read with one separator.
type table struct {
	header  []string
	records []record
	found   int   // how many of the wanted columns the header has
	err     error // why the rest cannot be read
}

// readTable reads a file as spreadsheets save it. Its separator and its header are those that give most of the wanted columns.
func readTable(path string, wanted []string) (table, error) {
	data, err := files.ReadText(path)
	if err != nil {
		return table{}, err
	}
	text, separators := string(data), ",;\t|"
	if first, rest, _ := strings.Cut(text, "\n"); len(first) == len("sep=;") && strings.EqualFold(first[:4], "sep=") {
		text, separators = rest, first[4:]
	}
	var best table
	for i, separator := range separators {
		if t := parse(text, separator, wanted); i == 0 || t.beats(best) {
			best = t
		}
	}
	switch {
	case best.err != nil:
		return best, fmt.Errorf("%s, %w", path, best.err)
	case best.header == nil:
		return best, fmt.Errorf("%s is empty; its first row must name the columns", path)
	}
	return best, nil
}

func (t table) beats(other table) bool {
	if t.found != other.found {
		return t.found > other.found
	}
	if len(t.header) != len(other.header) {
		return len(t.header) > len(other.header)
	}
	return t.err == nil && other.err != nil
}

func parse(text string, separator rune, wanted []string) (t table) {
	records, err := split(text, separator, false)
	if spaced := len(records) == 0 || hasSpacedCells(records[0]); spaced && separator != '\t' {
		records, err = split(text, separator, true)
	}
	for i, r := range records[:min(len(records), maxTitleRows)] {
		found := len(slices.DeleteFunc(slices.Clone(wanted), func(name string) bool { return column(r.cells, name) < 0 }))
		if i == 0 || found > t.found || found == t.found && len(t.header) == 1 && found == 0 && len(r.cells) > 1 {
			t = table{header: r.cells, records: records[i+1:], found: found}
		}
	}
	t.records, t.err = slices.DeleteFunc(t.records, func(r record) bool { return slices.Equal(r.cells, t.header) }), err
	for _, r := range t.records {
		if len(r.cells) > len(t.header) {
			t.err = fmt.Errorf("row %d: it has %d cells, and the header %d; put a value that holds %q in double quotes",
				r.number, len(r.cells), len(t.header), separator)
			break
		}
	}
	return t
}

// hasSpacedCells tells a file that was typed with a space after each separator.
func hasSpacedCells(r record) bool {
	return len(r.cells) > 1 && !slices.ContainsFunc(r.cells[1:], func(cell string) bool { return !strings.HasPrefix(cell, " ") })
}

// split returns the records before any error, without the blank cells at their ends.
func split(text string, separator rune, trim bool) (records []record, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, trim
	for linesWithinCells := 0; ; {
		cells, err := reader.Read()
		if bad, is := errors.AsType[*csv.ParseError](err); is {
			return records, fmt.Errorf(`line %d: %w; a cell with a " in it must be in double quotes, with that one doubled`, bad.StartLine, bad.Err)
		} else if errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return records, err
		}
		line, _ := reader.FieldPos(0)
		number := line - linesWithinCells
		linesWithinCells += strings.Count(strings.Join(cells, ""), "\n")
		for len(cells) > 0 && strings.TrimSpace(cells[len(cells)-1]) == "" {
			cells = cells[:len(cells)-1]
		}
		if len(cells) > 0 {
			records = append(records, record{number, cells})
		}
	}
}

func (r record) cell(i int) string {
	if i < 0 || i >= len(r.cells) {
		return ""
	}
	return r.cells[i]
}

// fold makes "First name", first_name and firstName the same.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

func column(header []string, name string) int {
	return slices.IndexFunc(header, func(title string) bool { return fold(title) == fold(name) })
}
