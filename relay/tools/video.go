package tools

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/har"
	"github.com/mcpextension/mcp-extension/internal/review"
	"github.com/mcpextension/mcp-extension/internal/trace"
	"github.com/mcpextension/mcp-extension/internal/video"
	"github.com/mcpextension/mcp-extension/relay/files"
)

var videoAndTraceTools = inFamily("devtools", []*Tool{
	{
		Name: "browser_start_video", Description: "Film the agent's work as WebM, in hidden tabs too, until browser_stop_video.",
		ReadOnly: true, handler: handle(startVideo),
	},
	{Name: "browser_stop_video", Description: "Finish the video and save it.", ReadOnly: true, handler: handle(stopVideo)},
	{Name: "browser_video_chapter", Description: "Start a chapter of the video, with a card.", ReadOnly: true, handler: handle(videoChapter)},
	{
		Name: "browser_video_show_actions", Description: "Name each later action on the page before it is done, with a pointer.",
		ReadOnly: true, handler: handle(showActions),
	},
	{Name: "browser_video_hide_actions", Description: "Stop naming actions on the page.", ReadOnly: true, handler: handle(hideActions)},
	{
		Name: "browser_start_tracing", Description: "Record steps, pictures, DOM, console and requests for Playwright's trace viewer.",
		ReadOnly: true, handler: handle(startTracing),
	},
	{Name: "browser_stop_tracing", Description: "Finish the trace and save it as a zip.", ReadOnly: true, handler: handle(stopTracing)},
	{
		Name: "browser_annotate", Description: "Have the user mark a picture of the page and add notes. Returns those, with refs.",
		ReadOnly: true, handler: handle(annotate),
	},
})

// recording is a video or a trace.
type recording interface {
	comparable
	review.Watcher
	Stop() (review.Recording, error)
	Discard()
}

func startRecorder[R recording](ctx context.Context, c *call, name string, need action.Need, start func() (R, error)) error {
	return c.onSession(ctx, "start "+name, need, func(context.Context) error {
		started, err := start()
		if err != nil {
			return err
		}
		if !c.Watch(started) {
			started.Discard()
			return fmt.Errorf("a %s is being recorded already; stop that one first", name)
		}
		c.reply.result("The %s has started.", name)
		return nil
	})
}

func stopRecorder[R recording](ctx context.Context, c *call, name string) error {
	return c.onSession(ctx, "stop "+name, action.NoPage, func(ctx context.Context) error {
		running := review.Find[R](c.Audience())
		if !c.Unwatch(ctx, running) {
			return fmt.Errorf("no %s is being recorded; start one first", name)
		}
		made, err := running.Stop()
		if err == nil {
			c.reply.result("- [%s](%s)", made.Label, c.shownPath(made.Path))
			c.reply.results = append(c.reply.results, made.Remarks...)
		}
		return err
	})
}

// saver outlasts its call. A recording cannot be made again, so if its name no longer works it goes to the output folder.
func (c *call) saver(filename, kind, extension string) review.Saver {
	workspace := c.workspace
	return func(content func() io.Reader) (string, error) {
		if filename != "" {
			if path, err := workspace.Write(filename, content()); err == nil {
				return path, nil
			}
		}
		return workspace.Output.Save(files.Stamped(kind, extension), func(w io.Writer) error {
			_, err := io.Copy(w, content())
			return err
		})
	}
}

type videoArguments struct {
	Filename string `json:"filename,omitzero"`
	video.Options
}

func startVideo(ctx context.Context, c *call, args videoArguments) error {
	need := action.Reading
	if args.Cursor {
		need = action.Acting
	}
	return startRecorder(ctx, c, "video", need, func() (*video.Film, error) {
		if args.Filename != "" {
			if _, err := c.workspace.Writable(args.Filename); err != nil {
				return nil, err
			}
			if _, absent := c.workspace.Readable(args.Filename); absent == nil {
				c.reply.event("There is a file at %s already, and the video will replace it.", args.Filename)
			}
		}
		return video.New(args.Options, c.saver(args.Filename, "video", "webm"))
	})
}

func stopVideo(ctx context.Context, c *call, _ none) error {
	return stopRecorder[*video.Film](ctx, c, "video")
}

func videoChapter(ctx context.Context, c *call, card video.Card) error {
	return c.onSession(ctx, "video chapter", action.Acting, func(ctx context.Context) error {
		film := review.Find[*video.Film](c.Audience())
		if film == nil {
			return errors.New("no video is being recorded; start one first")
		}
		return film.Chapter(ctx, c.Scene(), card)
	})
}

func showActions(ctx context.Context, c *call, look video.Look) error {
	return c.onSession(ctx, "show actions", action.Acting, func(ctx context.Context) error {
		callouts, err := video.NewCallouts(look)
		if err == nil {
			c.Unwatch(ctx, review.Find[*video.Callouts](c.Audience()))
			c.Watch(callouts)
		}
		return err
	})
}

func hideActions(ctx context.Context, c *call, _ none) error {
	return c.onSession(ctx, "hide actions", action.NoPage, func(ctx context.Context) error {
		c.Unwatch(ctx, review.Find[*video.Callouts](c.Audience()))
		return nil
	})
}

func startTracing(ctx context.Context, c *call, _ none) error {
	return startRecorder(ctx, c, "trace", action.Acting, func() (*trace.Trace, error) {
		return trace.New(har.Masks{Text: c.Redact, Headers: c.shownHeaders}, c.saver("", "trace", "zip"))
	})
}

func stopTracing(ctx context.Context, c *call, _ none) error {
	return stopRecorder[*trace.Trace](ctx, c, "trace")
}

func annotate(ctx context.Context, c *call, _ none) error {
	lines, err := c.snapshotLines(ctx, true)
	if err != nil {
		return err
	}
	return c.onSession(ctx, "annotate", action.Reading, func(ctx context.Context) error {
		still, err := c.Scene().Still(ctx)
		if err != nil {
			return err
		}
		jpeg, text, err := c.AskForMarks(ctx, review.Sheet{JPEG: still.JPEG, Lines: lines})
		if err != nil {
			return err
		}
		c.reply.result("%s", text)
		_, err = c.show(jpeg, "jpeg", "")
		return err
	})
}

func videoVerb(ctx context.Context, c *call, cmd cmd) error {
	option := func(name string) string { return cmd.Options[name] }
	var ms *float64
	if option("ms") != "" {
		ms = new(float64(cmd.Timeout.Milliseconds()))
	}
	switch cmd.Mode {
	case "start":
		args := videoArguments{cmd.Text, video.Options{Cursor: option("cursor") != ""}}
		if option("fps") != "" {
			args.FPS = &cmd.Count
		}
		if len(cmd.Numbers) == 2 {
			args.Size = &video.Size{Width: int(cmd.Numbers[0]), Height: int(cmd.Numbers[1])}
		}
		return startVideo(ctx, c, args)
	case "chapter":
		return videoChapter(ctx, c, video.Card{Title: cmd.Text, Description: option("description"), Duration: ms})
	case "show-actions":
		style := video.Style{Point: option("point"), Highlight: option("highlight"), Title: option("title")}
		return showActions(ctx, c, video.Look{Duration: ms, Position: option("position"), Cursor: option("cursor"), Style: style})
	case "hide-actions":
		return hideActions(ctx, c, none{})
	default:
		return stopVideo(ctx, c, none{})
	}
}

func traceVerb(ctx context.Context, c *call, cmd cmd) error {
	if cmd.Mode == "start" {
		return startTracing(ctx, c, none{})
	}
	return stopTracing(ctx, c, none{})
}
