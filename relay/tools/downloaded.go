package tools

import (
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/mcpextension/mcp-extension/relay/session"
)

// maxDownloaded is more than a session lists, so that no download is taken for new twice.
const maxDownloaded = 1000

// downloaded knows the files that a session downloaded, as they were on arrival.
// A path would not do: the user may later save a file of their own there.
type downloaded struct {
	mu    sync.Mutex // guards the fields below
	order []session.Download
	files map[session.Download]fs.FileInfo // nil for one that was gone already
}

func (d *downloaded) add(downloads []session.Download) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.files == nil {
		d.files = map[session.Download]fs.FileInfo{}
	}
	for _, download := range downloads {
		download.Awaited = false // It is the one field that changes after arrival.
		if _, known := d.files[download]; known || download.SavePath == "" {
			continue
		}
		d.files[download], _ = os.Stat(download.SavePath)
		if d.order = append(d.order, download); len(d.order) > maxDownloaded {
			delete(d.files, d.order[0])
			d.order = d.order[1:]
		}
	}
}

func (d *downloaded) has(path string) bool {
	now, err := os.Stat(path)
	d.mu.Lock()
	defer d.mu.Unlock()
	return err == nil && slices.ContainsFunc(d.order, func(download session.Download) bool {
		then := d.files[download]
		return then != nil && os.SameFile(then, now) && then.Size() == now.Size() && then.ModTime().Equal(now.ModTime())
	})
}
