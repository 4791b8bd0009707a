package worklist

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// MaxRows bounds a list, since its results file is written anew for each row.
const MaxRows = 10_000

// List is the rows of a CSV file.
type List struct {
	Path    string
	Columns []string
	Rows    []Row
}

// Row is one run of a flow.
type Row struct {
	Number int
	Cells  []string // one for each column
	Args   map[string]any
	// Key comes from the row's values, so that the row is known again after the file is sorted or added to.
	Key string
}

// Read reads a list for a flow that reads some arguments, and cannot do without some of those.
func Read(path string, read, required []string) (*List, error) {
	t, err := readTable(path, read)
	if err != nil {
		return nil, err
	}
	list := &List{Path: path}
	for _, title := range t.header {
		list.Columns = append(list.Columns, strings.TrimSpace(title))
	}
	if missing := slices.DeleteFunc(slices.Clone(required), list.Has); len(missing) > 0 {
		return nil, fmt.Errorf("%s has no column for %s, which the flow needs; its columns are %.300s. Add one, or pass --arg %s=VALUE",
			path, quoted(missing), quoted(list.Columns), missing[0])
	}
	for _, name := range read {
		if i := column(list.Columns, name); i >= 0 && column(list.Columns[i+1:], name) >= 0 {
			return nil, fmt.Errorf("%s has two columns for %q; rename or remove one", path, name)
		}
	}
	switch {
	case len(t.records) == 0:
		return nil, fmt.Errorf("%s has a header and no rows", path)
	case len(t.records) > MaxRows:
		return nil, fmt.Errorf("%s is over the limit of %d rows; split it", path, MaxRows)
	}
	alike := map[string]int{}
	for _, r := range t.records {
		row := list.row(r, read)
		digest := list.digest(row)
		alike[digest]++
		row.Key = fmt.Sprintf("k%s-%d", digest, alike[digest])
		list.Rows = append(list.Rows, row)
	}
	return list, nil
}

// Has reports whether a column gives an argument.
func (l *List) Has(name string) bool { return column(l.Columns, name) >= 0 }

func (l *List) row(r record, read []string) Row {
	row := Row{Number: r.number, Args: map[string]any{}}
	for i, title := range l.Columns {
		if row.Cells = append(row.Cells, r.cell(i)); title != "" {
			row.Args[title] = r.cell(i)
		}
	}
	for _, name := range read {
		if i := column(l.Columns, name); i >= 0 {
			row.Args[name] = r.cell(i)
		}
	}
	return row
}

func (l *List) digest(row Row) string {
	var values []string
	for i, cell := range row.Cells {
		if cell != "" {
			values = append(values, fold(l.Columns[i])+"="+cell)
		}
	}
	slices.Sort(values)
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", values)))
}

func quoted(names []string) string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = fmt.Sprintf("%q", name)
	}
	return strings.Join(list, ", ")
}
