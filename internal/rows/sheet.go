package rows

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

const (
	maxColumns = 1000
	// addresses ends the key of a column of links. No header can, so that one called "Site URL" is another column.
	addresses = "\n"
)

// ErrTooWide refuses a row that would take a sheet past its columns.
var ErrTooWide = errors.New("a read may have 1,000 columns")

// Sheet gathers rows in a spool, since the header cannot be written before the last row has had its say about the columns.
type Sheet struct {
	Links  bool                // a column that has links gets another with their addresses
	Redact func(string) string // is applied before any quoting, which would disguise a secret
	Spool  io.ReadWriter

	columns []string
	places  map[string]int
	count   int
}

// Len is the number of rows.
func (s *Sheet) Len() int { return s.count }

// Declare adds columns that may be empty in every row.
func (s *Sheet) Declare(columns []string) {
	for _, name := range columns {
		s.place(name)
	}
}

func (s *Sheet) place(column string) int {
	at, known := s.places[column]
	if !known {
		if s.places == nil {
			s.places = map[string]int{}
		}
		title := s.Redact(column)
		if stem, linked := strings.CutSuffix(title, addresses); linked {
			title = stem + " URL"
		}
		for n, stem := 2, title; slices.Contains(s.columns, title); n++ {
			title = fmt.Sprint(stem, " ", n)
		}
		at = len(s.columns)
		s.places[column], s.columns = at, append(s.columns, title)
	}
	return at
}

// Add appends a row.
func (s *Sheet) Add(row Row) error {
	var values []string
	set := func(column, value string) {
		at := s.place(column)
		values = append(values, make([]string, max(0, at+1-len(values)))...)
		values[at] = s.Redact(value)
	}
	for _, cell := range row.Cells {
		if set(cell.Column, cell.Text); s.Links && cell.Link != "" {
			set(cell.Column+addresses, cell.Link)
		}
	}
	if len(s.columns) > maxColumns {
		s.columns = s.columns[:maxColumns]
		return ErrTooWide
	}
	if err := json.NewEncoder(s.Spool).Encode(values); err != nil {
		return err
	}
	s.count++
	return nil
}

// Weigh estimates the bytes of a row as it will be written, with the names of its columns if keyed.
func (s *Sheet) Weigh(row Row, keyed bool) (size int) {
	add := func(column, value string) {
		if size += len(value) + strings.Count(value, `"`) + strings.Count(value, "\n") + len(`"",`); keyed {
			size += len(column) + len(`"":`) + 1
		}
	}
	for _, cell := range row.Cells {
		if add(cell.Column, cell.Text); s.Links && cell.Link != "" {
			add(cell.Column+" URL", cell.Link)
		}
	}
	return size
}

// each empties the spool, and hands over every row with a value for every column.
func (s *Sheet) each(visit func(values []string) error) error {
	spool := json.NewDecoder(s.Spool)
	for range s.count {
		var values []string
		if err := spool.Decode(&values); err != nil {
			return err
		}
		if err := visit(append(values, make([]string, len(s.columns)-len(values))...)); err != nil {
			return err
		}
	}
	return nil
}

var (
	formula      = regexp.MustCompile(`^(?:\s*[=+@＝＋＠－-]|[\t\r])`)
	plainNumeral = regexp.MustCompile(`^-(?:\d[\d,]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?%?$`)
)

// Inert keeps a spreadsheet from running a cell as a formula.
func Inert(cell string) string {
	if formula.MatchString(cell) && !plainNumeral.MatchString(cell) {
		return "'" + cell
	}
	return cell
}

// Write writes the sheet as "csv", or else as JSON.
func (s *Sheet) Write(w io.Writer, format string) error {
	if format == "csv" {
		return s.WriteCSV(w)
	}
	return s.WriteJSON(w)
}

// WriteCSV writes the header and the rows. What a spreadsheet would run as a formula gets a leading apostrophe.
func (s *Sheet) WriteCSV(w io.Writer) error {
	buffer := bufio.NewWriter(w)
	out := csv.NewWriter(buffer)
	write := func(values []string) error {
		if len(values) == 1 && values[0] == "" { // Readers skip an empty line.
			out.Flush()
			_, err := buffer.WriteString("\"\"\n")
			return err
		}
		for i, value := range values {
			values[i] = Inert(value)
		}
		return out.Write(values)
	}
	err := errors.Join(write(slices.Clone(s.columns)), s.each(write))
	out.Flush()
	return errors.Join(err, out.Error(), buffer.Flush())
}

// WriteJSON writes an array with an object on each line, whose keys are in the order of the columns.
func (s *Sheet) WriteJSON(w io.Writer) error {
	out := bufio.NewWriter(w) // It keeps its first error for Flush.
	var line bytes.Buffer
	quoter := json.NewEncoder(&line)
	quoter.SetEscapeHTML(false)
	quote := func(text string, then byte) {
		_ = quoter.Encode(text) // A string always encodes.
		line.Bytes()[line.Len()-1] = then
	}
	_ = out.WriteByte('[')
	separator := "\n"
	err := s.each(func(values []string) error {
		line.Reset()
		for i, value := range values {
			quote(s.columns[i], ':')
			quote(value, ',')
		}
		_, err := out.WriteString(separator + "{" + string(bytes.TrimSuffix(line.Bytes(), []byte(","))) + "}")
		separator = ",\n"
		return err
	})
	_, _ = out.WriteString("\n]\n")
	return errors.Join(err, out.Flush())
}
