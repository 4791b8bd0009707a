package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcpextension/mcp-extension/internal/flow"
	"github.com/mcpextension/mcp-extension/internal/reach"
	"github.com/mcpextension/mcp-extension/internal/replay"
	"github.com/mcpextension/mcp-extension/internal/scripting"
	"github.com/mcpextension/mcp-extension/internal/worklist"
	"github.com/mcpextension/mcp-extension/relay/config"
	"github.com/mcpextension/mcp-extension/relay/files"
	"github.com/mcpextension/mcp-extension/relay/session"
)

// flowClient is the name under which `run` is approved.
const flowClient = "mcp-extension run"

// flowRun is one `mcp-extension run`.
type flowRun struct {
	file, each, results               string
	pairs                             []string
	keepGoing, retryFailed, launching bool
}

func runFlowCommand() *cobra.Command {
	var r flowRun
	command := &cobra.Command{
		Use:   "run FILE",
		Short: "Run a saved flow with no model, once or for each row of a CSV file",
		Long: "Run a flow from browser_save_flow, or any script, in your browser, through the normal approval.\n" +
			"With --each, the same command goes on where it stopped, and runs no row twice. It also takes the relay's flags.",
		Example: "  mcp-extension run order.js --arg item=milk\n  mcp-extension run order.js --each orders.csv",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one flow, as in `mcp-extension run order.js`; put an --arg with spaces in quotes")
			}
			r.file = args[0]
			c, err := load(command, r.launching)
			if err != nil {
				return err
			}
			return r.run(command.Context(), c)
		},
	}
	flags := command.Flags()
	addHiddenRelayFlags(flags)
	flags.StringArrayVar(&r.pairs, "arg", nil, "give the flow an argument, as `NAME=VALUE`; may be repeated")
	flags.StringVar(&r.each, "each", "", "run it for each row of a CSV `FILE`, whose header names the arguments")
	flags.StringVar(&r.results, "results", "", "the `FILE` for each row's outcome (default ROWS.FLOW.results.csv, beside the rows)")
	flags.BoolVar(&r.keepGoing, "keep-going", false, "go on after a row that fails")
	flags.BoolVar(&r.retryFailed, "retry-failed", false, "run the rows that failed before, too")
	flags.BoolVar(&r.launching, "launch", false, "use a browser of its own, as mcp-extension launch does")
	return command
}

func (r flowRun) run(ctx context.Context, c config.Config) error {
	if r.each == "" && (r.results != "" || r.keepGoing || r.retryFailed) {
		return errors.New("--results, --keep-going and --retry-failed are for --each; add that, or leave them out")
	}
	source, err := files.ReadText(r.file)
	if err != nil {
		return err
	}
	args, err := parseArgs(r.pairs)
	if err != nil {
		return err
	}
	read, required := flow.Needs(string(source))
	required = slices.DeleteFunc(required, func(name string) bool { return args[name] != nil })
	if r.each == "" && len(required) > 0 {
		return fmt.Errorf("%s needs --arg %s=VALUE; nothing was run", r.file, strings.Join(required, "=VALUE --arg "))
	}
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if !slices.Contains(read, name) {
			fmt.Fprintf(os.Stderr, "mcp-extension: warning: %s does not seem to read the argument %q\n", r.file, name)
		}
	}
	player := newPlayer(c, string(source))
	defer player.Session.Close()
	if r.each == "" {
		return playOnce(ctx, player, args)
	}
	list, err := worklist.Read(r.each, read, required)
	if err != nil {
		return err
	}
	return r.playEach(ctx, player, list, args)
}

func parseArgs(pairs []string) (map[string]any, error) {
	args := map[string]any{}
	for _, pair := range pairs {
		name, value, has := strings.Cut(pair, "=")
		switch {
		case !has || name == "":
			return nil, errors.New("--arg takes NAME=VALUE, as in --arg item=milk")
		case args[name] != nil:
			return nil, fmt.Errorf("--arg gives %q twice; for several runs, use --each", name)
		}
		args[name] = value
	}
	return args, nil
}

func newPlayer(c config.Config, source string) *replay.Player {
	roots, o := workspaceOf(c), c.Tools
	waiting := sync.OnceFunc(func() { fmt.Fprintln(os.Stderr, "Waiting for your answer in the browser…") })
	return &replay.Player{
		Source: source, Session: session.New(c.Session), CollectDownloads: o.OutputChosen, Waiting: func(string) { waiting() },
		InitPages: o.InitPages,
		Who:       session.Identity{Client: flowClient, Workspace: roots[0], Reach: string(reach.Of(roots, o.Unrestricted))},
		Workspace: files.Workspace{Roots: roots, Output: o.Output, Home: o.Home, Unrestricted: o.Unrestricted},
	}
}

func playOnce(ctx context.Context, player *replay.Player, args map[string]any) error {
	run := player.Play(ctx, args)
	if tell("", run); run.Err != nil {
		return errReported
	}
	for line := range strings.Lines(run.Value) {
		fmt.Println(printable(strings.TrimSuffix(line, "\n")))
	}
	return nil
}

// tell prints what a run logged, and why it failed.
func tell(indent string, run replay.Run) {
	lines := run.Events
	if run.Err != nil {
		lines = append(lines, strings.Split(run.Err.Error(), "\n")...)
	}
	for _, line := range lines {
		fmt.Fprintln(os.Stderr, indent+printable(line))
	}
}

func (r flowRun) playEach(ctx context.Context, player *replay.Player, list *worklist.List, args map[string]any) error {
	for name := range args {
		if list.Has(name) {
			return fmt.Errorf("both --arg and a column of %s give %q; leave one out", r.each, name)
		}
	}
	stem := func(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }
	r.results = cmp.Or(r.results, stem(r.each)+"."+stem(filepath.Base(r.file))+".results.csv")
	results, err := worklist.OpenResults(r.results, list)
	if err != nil {
		return err
	}
	defer results.Close()
	player.Spare = &scripting.Spare{}
	batch := replay.Batch{
		List: list, Results: results, Args: args, KeepGoing: r.keepGoing, RetryFailed: r.retryFailed, Play: player.Play,
		Report: func(i int, outcome worklist.Outcome, run replay.Run, took time.Duration) {
			fmt.Printf("[%d/%d] row %d: %s (%.2f s)\n", i+1, len(list.Rows), list.Rows[i].Number, outcome, took.Seconds())
			tell("    ", run)
		},
	}
	rowCtx, end := untilSecondSignal(ctx)
	defer end()
	err = batch.Run(rowCtx, ctx.Done())
	if err != nil {
		tell("", replay.Run{Err: err})
	}
	if allDone := r.sumUp(list, results); !allDone || err != nil {
		return errReported
	}
	return nil
}

// untilSecondSignal lets the row under way finish after the signal that ends ctx, so that its outcome is known.
func untilSecondSignal(ctx context.Context) (context.Context, func()) {
	rowCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		again, release := signal.NotifyContext(rowCtx, os.Interrupt, syscall.SIGTERM)
		defer release()
		fmt.Fprintln(os.Stderr, "Stopping after this row; interrupt again to stop now.")
		<-again.Done()
		cancel()
	})
	return rowCtx, func() { stop(); cancel() }
}

func (r flowRun) sumUp(list *worklist.List, results *worklist.Results) (allDone bool) {
	numbers := map[worklist.Outcome][]string{}
	for _, row := range list.Rows {
		outcome := results.Of(row).Outcome
		numbers[outcome] = append(numbers[outcome], fmt.Sprint(row.Number))
	}
	fmt.Printf("%d of %d rows are done. The results are in %s\n", len(numbers[worklist.Done]), len(list.Rows), r.results)
	if rows := numbers[worklist.Unknown]; len(rows) > 0 {
		fmt.Printf("Outcome unknown, and not repeated: row %s. Look in the application; in the results, set the outcome to done, "+
			"or clear it to have the row run.\n", strings.Join(rows, ", "))
	}
	if rows := numbers[worklist.Failed]; len(rows) > 0 {
		fmt.Printf("Failed, perhaps partway: row %s. Correct the row, or pass --retry-failed.\n", strings.Join(rows, ", "))
	}
	if left := len(numbers[""]); left > 0 {
		fmt.Printf("Not begun: %d. The same command goes on with them; --keep-going does not stop at a failure.\n", left)
	}
	return len(numbers[worklist.Done]) == len(list.Rows)
}
