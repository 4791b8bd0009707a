package replay

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/flow"
	"github.com/mcpextension/mcp-extension/internal/worklist"
)

// Batch is a flow's runs for the rows of a list.
type Batch struct {
	List    *worklist.List
	Results *worklist.Results
	Args    map[string]any // for every row
	// KeepGoing goes on after a row that failed, and RetryFailed runs those that failed before.
	KeepGoing, RetryFailed bool

	Play func(ctx context.Context, args map[string]any) Run
	// Report is told of each row that was run, with its place in the list.
	Report func(index int, outcome worklist.Outcome, run Run, took time.Duration)
}

// ErrInterrupted means that the batch was stopped between two rows.
var ErrInterrupted = errors.New("interrupted")

// Run runs each row that has not been begun. Once stop is closed, it ends after the row under way.
// A row that fails is no error here: the results tell of it.
func (b Batch) Run(ctx context.Context, stop <-chan struct{}) error {
	for i, row := range b.List.Rows {
		before := b.Results.Of(row)
		if before.Outcome != "" && (before.Outcome != worklist.Failed || !b.RetryFailed) {
			continue
		}
		select {
		case <-stop:
			return ErrInterrupted
		default:
		}
		if err := b.Results.Set(row, worklist.Result{Outcome: worklist.Unknown}); err != nil {
			return err
		}
		args, began := maps.Clone(row.Args), time.Now()
		maps.Copy(args, b.Args)
		run := b.Play(ctx, args)
		if run.Err != nil && !run.Begun {
			return errors.Join(run.Err, b.Results.Set(row, before))
		}
		result := resultOf(run)
		err := b.Results.Set(row, result)
		if b.Report(i, result.Outcome, run, time.Since(began)); err != nil || run.Halted || run.Err != nil && !b.KeepGoing {
			return err
		}
	}
	return nil
}

func resultOf(run Run) worklist.Result {
	if run.Err == nil {
		return worklist.Result{Outcome: worklist.Done, Value: run.Value}
	}
	lines := strings.Split(run.Err.Error(), "\n")
	cause := lines[0]
	if at := slices.IndexFunc(lines, flow.IsComplaint); at > 0 {
		cause += " The page has " + strings.TrimPrefix(lines[at], "- ")
	}
	if run.Halted { // Its last step may have arrived, with only the answer lost.
		return worklist.Result{Outcome: worklist.Unknown, Error: cause}
	}
	return worklist.Result{Outcome: worklist.Failed, Error: cause}
}
