package replay

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/mcpextension/mcp-extension/internal/worklist"
)

var errKilled = errors.New("killed")

func TestNoRowIsRunTwice(t *testing.T) {
	folder := t.TempDir()
	rows := filepath.Join(folder, "rows.csv")
	if err := os.WriteFile(rows, []byte("n\n1\n2\n3\n4\n5\n6\n7\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	list, err := worklist.Read(rows, []string{"n"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	misfit := Run{Err: errors.New("no element matches"), Begun: true}
	for _, round := range []struct {
		name  string
		batch Batch
		runs  map[any]Run // by row; any other works
		want  string      // the rows that are run, then every outcome
	}{
		{"a denial begins nothing", Batch{}, map[any]Run{"1": {Err: errors.New("denied"), Halted: true}}, "[1] [      ]"},
		{"a failure stops it", Batch{}, map[any]Run{"2": misfit}, "[1 2] [done failed     ]"},
		{"a kill", Batch{}, map[any]Run{"3": {Err: errKilled}}, "[3] [done failed unknown    ]"},
		{"only a lost browser stops --keep-going", Batch{KeepGoing: true},
			map[any]Run{"4": misfit, "6": {Err: errors.New("gone"), Begun: true, Halted: true}},
			"[4 5 6] [done failed unknown failed done unknown ]"},
		{"failures are retried on request", Batch{RetryFailed: true}, nil, "[2 4 7] [done done unknown done done unknown done]"},
	} {
		open := func() *worklist.Results {
			results, err := worklist.OpenResults(filepath.Join(folder, "results.csv"), list)
			if err != nil {
				t.Fatal(err)
			}
			return results
		}
		var ran, outcomes []any
		b := round.batch
		b.List, b.Results, b.Report = list, open(), func(int, worklist.Outcome, Run, time.Duration) {}
		b.Play = func(_ context.Context, args map[string]any) Run {
			if ran = append(ran, args["n"]); errors.Is(round.runs[args["n"]].Err, errKilled) {
				panic(errKilled)
			}
			return round.runs[args["n"]]
		}
		func() {
			defer func() { _ = recover() }()
			_ = b.Run(t.Context(), nil)
		}()
		b.Results.Close()
		stored := open()
		for _, row := range list.Rows {
			outcomes = append(outcomes, stored.Of(row).Outcome)
		}
		if stored.Close(); fmt.Sprint(ran, outcomes) != round.want {
			t.Fatalf("%s: got %v %v, want %s", round.name, ran, outcomes, round.want)
		}
	}
}
