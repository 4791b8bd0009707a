package trace

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/spool"
)

const (
	maxBytes     = 512 << 20
	maxResources = 20_000 // A zip keeps its directory in memory.
)

var errFull = fmt.Errorf("a trace holds %d MB, and %d pictures and bodies", maxBytes>>20, maxResources)

// object is a line of a log.
type object = map[string]any

// archive is the zip that the viewer opens. A zip takes one file at a time, so the two logs wait in files of their own.
type archive struct {
	file, events, network *spool.File
	zip                   *zip.Writer
	resources             map[string]bool
	err                   error // why it takes no more
}

func newArchive() (*archive, error) {
	a := &archive{resources: map[string]bool{}}
	for _, file := range []**spool.File{&a.file, &a.events, &a.network} {
		if *file, a.err = spool.New(); a.err != nil {
			a.discard()
			return nil, a.err
		}
	}
	a.zip = zip.NewWriter(a.file)
	return a, nil
}

func (a *archive) takes(size int) bool {
	if a.err == nil && (len(a.resources) >= maxResources || a.file.Size()+a.events.Size()+a.network.Size()+int64(size) > maxBytes) {
		a.err = errFull
	}
	return a.err == nil
}

func (a *archive) log(to *spool.File, line object) {
	if data, err := json.Marshal(line); err == nil && a.takes(len(data)) {
		_, a.err = to.Write(append(data, '\n'))
	}
}

// resource keeps a picture or a body, once however often it comes, and returns its name.
func (a *archive) resource(data []byte, extension string) string {
	name := fmt.Sprintf("%.20x%s", sha256.Sum256(data), extension)
	if !a.resources[name] && a.takes(len(data)) {
		a.resources[name], a.err = true, a.add("resources/"+name, strings.NewReader(string(data)))
	}
	return name
}

func (a *archive) add(name string, content io.Reader) error {
	header := &zip.FileHeader{Name: name}
	if !strings.HasSuffix(name, ".jpeg") {
		header.Method = zip.Deflate
	}
	w, err := a.zip.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(w, content)
	}
	return err
}

func (a *archive) finish() error {
	return errors.Join(a.add("trace.trace", a.events.Content()), a.add("trace.network", a.network.Content()), a.zip.Close())
}

func (a *archive) discard() {
	for _, file := range []*spool.File{a.file, a.events, a.network} {
		if file != nil {
			file.Discard()
		}
	}
}
