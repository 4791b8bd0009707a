package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

const (
	chunkBytes     = 1 << 20
	maxUploadBytes = 256 << 20
)

// UploadArgs are the arguments of Upload. The caller has checked that the agent may read the paths.
type UploadArgs struct {
	Target *locator.Target
	Paths  []string
	Types  map[string]string // by path, in place of the MIME types that the names suggest
}

// Upload gives files to a file input, or clicks a control that opens a chooser and answers that.
var Upload = acting(Spec{Name: "upload", Changes: true}, done(upload)).
	shownAs(func(args UploadArgs, _ None) []locator.Call { return args.Target.Call("setInputFiles", args.Paths) })

func upload(ctx context.Context, a *engine.Actor, args UploadArgs) error {
	state, err := inspect(ctx, &a.Reader, args.Target)
	if err != nil {
		return err
	}
	if !state.FileInput {
		if err := click(ctx, a, Pointing{Target: args.Target}); err != nil {
			return err
		}
		if !a.Modals().Choosing {
			return fmt.Errorf("%s is not a file input, and clicking it opened no file chooser", args.Target.Text)
		}
		return answerChooser(ctx, a, args)
	}
	return a.WithElement(ctx, "upload to", args.Target, func(e engine.Element) error {
		return withFiles(ctx, a, e.Document(), args, func(files []fileInfo) error { return a.Tell(ctx, e, "setFiles", nil, files) })
	})
}

// AnswerChooser gives the waiting file chooser its files; none cancels it.
var AnswerChooser = acting(Spec{Name: "answer chooser", Changes: true},
	done(func(ctx context.Context, a *engine.Actor, paths []string) error {
		return answerChooser(ctx, a, UploadArgs{Paths: paths})
	}))

// AnswerChooserWith is AnswerChooser for files with types. It takes no target.
var AnswerChooserWith = acting(Spec{Name: "give files", Changes: true}, done(answerChooser))

func answerChooser(ctx context.Context, a *engine.Actor, args UploadArgs) error {
	d, closeChooser, err := a.Chooser(ctx)
	if err != nil {
		return err
	}
	return withFiles(ctx, a, d, args, func(files []fileInfo) error {
		err := a.Tell(ctx, d, "answerChooser", nil, files)
		if err == nil || fault.TookOver(err) || errors.Is(err, fault.ErrStuck) {
			closeChooser()
		}
		return err
	})
}

// OpenChooser is the waiting file chooser. Element is its input, if that is in the document.
type OpenChooser struct {
	Place    engine.Place `json:"place"`
	Element  int          `json:"element"`
	Multiple bool         `json:"multiple"`
}

// DescribeChooser tells of the waiting file chooser.
var DescribeChooser = acting(Spec{Name: "describe chooser", Aside: true},
	func(ctx context.Context, a *engine.Actor, _ None) (chooser OpenChooser, err error) {
		d, _, err := a.Chooser(ctx)
		if err != nil {
			return chooser, err
		}
		chooser.Place = a.PlaceOf(d)
		err = a.Tell(ctx, d, "describeChooser", &chooser)
		return chooser, err
	})

// DropArgs are the arguments of Drop.
type DropArgs struct {
	UploadArgs
	Data     map[string]string // by MIME type
	Position *engine.Point
}

// Drop drops files and data on an element, as if from outside the browser.
var Drop = acting(Spec{Name: "drop", Changes: true}, done(drop)).shownAs(func(args DropArgs, _ None) []locator.Call {
	return args.Target.Call("drop", struct {
		Files []string          `json:"files,omitempty"`
		Data  map[string]string `json:"data,omitempty"`
	}{args.Paths, args.Data})
})

func drop(ctx context.Context, a *engine.Actor, args DropArgs) error {
	return aimAt(ctx, a, "drop on", args.Target, Aim{Position: args.Position}, func(e engine.Element, spot Spot) error {
		return withFiles(ctx, a, e.Document(), args.UploadArgs, func(files []fileInfo) error {
			return a.Tell(ctx, e, "dropOn", nil, spot.Local, files, args.Data)
		})
	})
}

type fileInfo struct {
	Name         string `json:"name"`
	Type         string `json:"type"`
	LastModified int64  `json:"lastModified"`
}

// withFiles copies files into a document's helper, and acts with them. The browser is never given a path: it refuses
// them unless the extension may access file URLs, and a paired browser does not share this machine's files anyway.
func withFiles(ctx context.Context, a *engine.Actor, d *engine.Document, args UploadArgs, give func([]fileInfo) error) error {
	paths := args.Paths
	files := make([]fileInfo, len(paths))
	var total int64
	for i, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		if total += info.Size(); total > maxUploadBytes {
			return fmt.Errorf("the files are over the limit of %d MB for one upload; ask the user to upload them", maxUploadBytes>>20)
		}
		kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
		files[i] = fileInfo{Name: info.Name(), Type: cmp.Or(args.Types[path], kind), LastModified: info.ModTime().UnixMilli()}
	}
	for i, path := range paths {
		if err := sendFile(ctx, a, d, i, path); err != nil {
			return err
		}
	}
	return a.Act(ctx, d, func(engine.Input) error { return give(files) })
}

func sendFile(ctx context.Context, a *engine.Actor, d *engine.Document, index int, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	chunk := make([]byte, chunkBytes)
	for first := index == 0; ; first = false {
		n, err := io.ReadFull(file, chunk)
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return err
		}
		if err := a.Tell(ctx, d, "receiveChunk", nil, index, chunk[:n], first); err != nil || n < len(chunk) {
			return err
		}
	}
}
