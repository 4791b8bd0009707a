package page

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"os"
	"path/filepath"
	"strings"
)

const (
	chunkBytes     = 1 << 20
	maxUploadBytes = 256 << 20
)

type fileInfo struct {
	Name         string `json:"name"`
	Type         string `json:"type"`
	LastModified int64  `json:"lastModified"`
}

// sendFiles copies files into a document. The browser is never given a path: it refuses them unless the
// extension may access file URLs, and a paired browser does not share this machine's files anyway.
func (d *document) sendFiles(ctx context.Context, paths []string) ([]fileInfo, error) {
	files := make([]fileInfo, len(paths))
	var total int64
	for i, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		if total += info.Size(); total > maxUploadBytes {
			return nil, fmt.Errorf("the files are over the limit of %d MB for one upload; ask the user to upload them", maxUploadBytes>>20)
		}
		kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
		files[i] = fileInfo{Name: info.Name(), Type: kind, LastModified: info.ModTime().UnixMilli()}
	}
	for i, path := range paths {
		if err := d.sendFile(ctx, i, path); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (d *document) sendFile(ctx context.Context, index int, path string) error {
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
		if err := d.call(ctx, "receiveChunk", nil, index, chunk[:n], first); err != nil || n < len(chunk) {
			return err
		}
	}
}

// AnswerChooser gives the waiting file chooser its files; none cancels it.
func (v *View) AnswerChooser(ctx context.Context, paths []string) error {
	c := locked(v.Page, func() *chooser { return v.chooser })
	if c == nil {
		return errors.New("no file chooser is open; click the upload button or the file input first")
	}
	d, err := v.use(ctx, c.frame)
	if err == nil {
		err = d.callOnNode(ctx, "holdChooser", nil, c.input)
	}
	if err != nil {
		v.update(func() { v.chooser = nil })
		return err
	}
	files, err := d.sendFiles(ctx, paths)
	if err != nil {
		return err
	}
	return v.act(ctx, d, func() error {
		err := d.call(ctx, "answerChooser", nil, files)
		v.update(func() {
			if v.chooser == c && (err == nil || v.tookOver(err) || errors.Is(err, errStuck)) {
				v.chooser = nil
			}
		})
		return err
	})
}

// Upload gives files to a file input, or clicks a control that opens a chooser and answers that.
func (v *View) Upload(ctx context.Context, target *Target, paths []string) error {
	state, err := v.Inspect(ctx, target)
	if err != nil {
		return err
	}
	if !state.FileInput {
		if err := v.Click(ctx, target, ClickOptions{}); err != nil {
			return err
		}
		if _, choosing := v.Modal(); !choosing {
			return fmt.Errorf("%s is not a file input, and clicking it opened no file chooser", target.Text)
		}
		return v.AnswerChooser(ctx, paths)
	}
	return v.withElement(ctx, "upload to", target, func(e Element) error {
		files, err := e.sendFiles(ctx, paths)
		if err != nil {
			return err
		}
		return v.act(ctx, e.document, func() error { return e.do(ctx, "setFiles", nil, files) })
	})
}

// Drop drops files and data, by MIME type, on an element as if from outside the browser.
func (v *View) Drop(ctx context.Context, target *Target, paths []string, data map[string]string) error {
	return v.aimAt(ctx, "drop on", target, &aimOptions{}, func(e Element, at spot) error {
		files, err := e.sendFiles(ctx, paths)
		if err != nil {
			return err
		}
		return v.act(ctx, e.document, func() error { return e.do(ctx, "dropOn", nil, at.local, files, data) })
	})
}
