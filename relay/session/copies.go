package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/relay/files"
)

// copyPatience is how long after its start a copy may hold up other tabs: enough for a small file to be in their next reply.
const copyPatience = 250 * time.Millisecond

// downloadCopy brings a finished download within the agent's reach. It runs beside the calls, since a file may be large.
type downloadCopy struct {
	guid   string
	tab    *Tab
	began  time.Time
	done   chan struct{}
	result Download // set before done is closed
}

func (s *Session) startCopy(tab *Tab, d tabstate.Download, entry Download, output files.Output, collect bool) *downloadCopy {
	job := &downloadCopy{guid: d.ID, tab: tab, began: time.Now(), done: make(chan struct{}), result: entry}
	go func() {
		defer close(job.done)
		err := safely.Call(func() (err error) {
			job.result.SavePath, err = s.keep(s.life, d, output, collect)
			return err
		})
		if err != nil {
			job.result.Failure = fmt.Sprintf("the browser saved it as %s, but it could not be fetched: %v", d.Path, err)
		}
	}()
	return job
}

func (s *Session) allCopies() []*downloadCopy {
	s.collecting.Lock()
	defer s.collecting.Unlock()
	return slices.Clone(s.copies)
}

// awaitCopies waits for those of the call's own tab, unless every other call is waiting for this one.
func (c *Call) awaitCopies(ctx context.Context) {
	for _, job := range c.s.allCopies() {
		var enough <-chan time.Time
		if job.tab != c.tab || c.request.Exclusive {
			enough = time.After(time.Until(job.began.Add(copyPatience)))
		}
		select {
		case <-job.done:
		case <-enough:
		case <-ctx.Done():
		}
	}
}

// finishCopies is for before a disconnect, after which the files may be out of reach.
func (s *Session) finishCopies() {
	for _, job := range s.allCopies() {
		<-job.done
	}
}

// keep returns a path at which the agent can find a finished download.
func (s *Session) keep(ctx context.Context, d tabstate.Download, output files.Output, collect bool) (string, error) {
	conn, backend := locked(s, func() *connection { return s.conn }), locked(s, func() *Backend { return s.backend })
	if conn == nil || backend == nil {
		return "", errors.New("the session is disconnected")
	}
	name := d.Name
	if name == "" {
		name = path.Base(strings.ReplaceAll(d.Path, `\`, "/"))
	}
	// A paired browser's path means nothing here, even if a file of that name happens to exist.
	if info, err := os.Stat(d.Path); err != nil || info.Size() != d.Size || conn.bridge != nil && conn.bridge.Link().Paired() {
		copier, err := driver.As[driver.DownloadCopier](conn.browser, "hand over a download from another machine")
		if err != nil {
			return "", err
		}
		return output.Save(name, func(w io.Writer) error { return copier.CopyDownload(ctx, w, d.ID) })
	}
	if !collect && !backend.Temporary {
		return d.Path, nil
	}
	saved, err := output.Save(name, func(w io.Writer) error {
		file, err := os.Open(d.Path)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(w, file)
		return err
	})
	if err == nil {
		_ = os.Remove(d.Path) // A second copy does no harm.
	}
	return saved, err
}
