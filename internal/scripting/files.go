package scripting

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"os"
	"path/filepath"
	"strconv"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
)

// maxFileBytes leaves room for base64 within a message.
const maxFileBytes = 16 << 20

// givenFile is a file of the workspace, or one that the script has made.
type givenFile struct {
	Path           string
	Name, MimeType string
	Buffer         []byte
}

// withFiles puts a step's files on disk for as long as use takes.
func (s *step) withFiles(use func(action.UploadArgs) (any, error)) (_ any, err error) {
	args, folder := action.UploadArgs{Target: s.target, Paths: []string{}, Types: map[string]string{}}, ""
	defer func() { _ = os.RemoveAll(folder) }() // The system clears what is left.
	for i, file := range s.Files {
		switch {
		case file.Path != "":
			file.Path, err = s.runner.Workspace.Readable(file.Path)
		case !filepath.IsLocal(file.Name) || filepath.Base(file.Name) != file.Name:
			err = fmt.Errorf("%.100q is not a plain file name", file.Name)
		default:
			if folder == "" {
				folder, err = os.MkdirTemp("", "mcp-extension-upload-")
			}
			if file.Path = filepath.Join(folder, strconv.Itoa(i), file.Name); err == nil {
				err = errors.Join(os.Mkdir(filepath.Dir(file.Path), 0o700), os.WriteFile(file.Path, file.Buffer, 0o600))
			}
		}
		if err != nil {
			return nil, err
		}
		args.Paths, args.Types[file.Path] = append(args.Paths, file.Path), file.MimeType
	}
	return use(args)
}

func upload(ctx context.Context, s *step) (any, error) {
	return s.withFiles(func(args action.UploadArgs) (any, error) {
		if args.Target == nil {
			return do(ctx, s, action.AnswerChooserWith, args)
		}
		return do(ctx, s, action.Upload, args)
	})
}

func drop(ctx context.Context, s *step) (any, error) {
	return s.withFiles(func(args action.UploadArgs) (any, error) {
		return do(ctx, s, action.Drop, action.DropArgs{UploadArgs: args, Data: s.Types, Position: s.Position})
	})
}

// saved writes content to the step's path, if it has one.
func (s *step) saved(content []byte, err error) (any, error) {
	if err == nil && s.Path != "" {
		_, err = s.runner.Workspace.Write(s.Path, bytes.NewReader(content))
	}
	return content, err
}

func screenshot(ctx context.Context, s *step) (any, error) {
	return s.saved(do(ctx, s, action.Screenshot, engine.ScreenshotOptions{
		Format: cmp.Or(s.Type, "png"), Target: s.target, Region: s.Clip, FullPage: s.Flag, Quality: s.Quality, DevicePixels: s.Scale == "device",
	}))
}

func pdf(ctx context.Context, s *step) (any, error) {
	if s.Flag {
		return s.saved(do(ctx, s, action.PDFWith, s.Layout))
	}
	return s.saved(do(ctx, s, action.PDF, action.None{}))
}

func readFile(_ context.Context, s *step) (any, error) {
	path, err := s.runner.Workspace.Readable(s.Path)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MB for a file in a script", s.Path, maxFileBytes>>20)
	}
	content, err := os.ReadFile(path)
	return map[string]any{"content": content, "type": mime.TypeByExtension(filepath.Ext(path))}, err
}

// download waits for the end of a download, and copies it to the step's path if it has one.
func download(ctx context.Context, s *step) (any, error) {
	workspace := s.runner.Workspace
	d, err := s.call.AwaitDownload(ctx, s.Text, workspace.Output, s.runner.CollectDownloads)
	if err != nil || s.Path == "" || d.Failure != "" {
		return map[string]string{"path": d.SavePath, "failure": d.Failure}, err
	}
	file, err := os.Open(d.SavePath)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	path, err := workspace.Write(s.Path, file)
	return map[string]string{"path": path}, err
}
