package worklist

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"github.com/mcpextension/mcp-extension/internal/rows"
	"github.com/mcpextension/mcp-extension/relay/files"
)

// Outcome is how a row ended. The zero value is a row that has not been begun.
type Outcome string

// The outcomes.
const (
	Done Outcome = "done"
	// Failed means that a step did not fit. Those before it were done.
	Failed Outcome = "failed"
	// Unknown is written before a row begins, so it is what stays if the run is killed.
	Unknown Outcome = "unknown"
)

// Result is a row's line in the results file.
type Result struct {
	Outcome Outcome
	Value   string // that the flow returned
	Error   string
}

// The file's own columns come first, so that a column of the list may have the same name.
var ownColumns = []string{"row", "outcome", "result", "error", "key"}

// Results is the results file of a list. No other run can open it meanwhile.
type Results struct {
	path  string
	list  *List
	lock  *flock.Flock
	byKey map[string]Result
}

// OpenResults takes up a results file, or makes one.
func OpenResults(path string, list *List) (*Results, error) {
	r := &Results{path: path, list: list, lock: flock.New(path + ".lock"), byKey: map[string]Result{}}
	if free, err := r.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("the results cannot be written (%w); choose another file with --results", err)
	} else if !free {
		return nil, fmt.Errorf("another run is writing %s; wait for it to end", path)
	}
	if err := r.load(); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Close lets another run have the file.
func (r *Results) Close() {
	_ = r.lock.Close()
	_ = os.Remove(r.lock.Path()) // One that stays behind stops nothing.
}

func (r *Results) load() error {
	t, err := readTable(r.path, ownColumns)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil && t.found < len(ownColumns) {
		err = fmt.Errorf("%s is not a results file", r.path)
	}
	if err != nil {
		return fmt.Errorf("%w. It was left as it is; put it right, or choose another file with --results", err)
	}
	listed := map[string]bool{}
	for _, row := range r.list.Rows {
		listed[row.Key] = true
	}
	for _, line := range t.records {
		cell := func(name string) string { return line.cell(column(t.header, name)) }
		result := Result{Outcome(fold(cell("outcome"))), cell("result"), cell("error")}
		switch {
		case result.Outcome == "": // The user wants it run again.
		case !slices.Contains([]Outcome{Done, Failed, Unknown}, result.Outcome):
			return fmt.Errorf("%s, row %d: the outcome %.40q is none of done, failed and unknown; leave it empty to have the row run again",
				r.path, line.number, cell("outcome"))
		case listed[cell("key")]:
			r.byKey[cell("key")] = result
		case result.Outcome != Failed: // A failed row is meant to be corrected.
			return fmt.Errorf("row %.20s of %s has changed or gone since it was run, and a changed row would be run again. Nothing was run. "+
				"Put it back; or take the rows that were run out of the list, and move %s away", cell("row"), r.list.Path, r.path)
		}
	}
	return nil
}

// Of returns what became of a row.
func (r *Results) Of(row Row) Result { return r.byKey[row.Key] }

// Set records a row's result, and returns once that is on the disk.
func (r *Results) Set(row Row, result Result) error {
	r.byKey[row.Key] = result
	text := bytes.NewBufferString("\ufeff") // Without it, Excel takes the file for the system's own encoding.
	out := csv.NewWriter(text)
	write := func(cells []string) {
		for i, cell := range cells {
			cells[i] = rows.Inert(strings.ToValidUTF8(cell, "\ufffd"))
		}
		_ = out.Write(cells) // A buffer takes everything.
	}
	write(slices.Concat(ownColumns, r.list.Columns))
	for _, row := range r.list.Rows {
		if result := r.Of(row); result.Outcome != "" {
			write(append([]string{strconv.Itoa(row.Number), string(result.Outcome), result.Value, result.Error, row.Key}, row.Cells...))
		}
	}
	if out.Flush(); text.Len() > files.MaxTextBytes && result.Outcome == Unknown {
		return fmt.Errorf("%s is at the limit of %d MB; put the rows that are left into another list", r.path, files.MaxTextBytes>>20)
	}
	if err := errors.Join(files.Replace(r.path, text, 0o600), flush(r.path)); err != nil {
		return fmt.Errorf("%s cannot be written, so the run stopped; close it if a spreadsheet has it open: %w", r.path, err)
	}
	return nil
}

func flush(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
