package unpack

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/mcpextension/mcp-extension/internal/release"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/discovery"
	"github.com/mcpextension/mcp-extension/relay/files"
)

const (
	reloadPatience = 4 * time.Second
	pollInterval   = 50 * time.Millisecond
)

// source is the program that was unpacked. Its size and date show that it was replaced, without reading it.
type source struct {
	Program string          `json:"program"`
	Size    int64           `json:"size"`
	Written int64           `json:"written"`
	Release release.Release `json:"release"`
}

func sourcePath(home string) string { return filepath.Join(HostDir(home), "source.json") }

func running() source {
	s := source{Release: release.Running()}
	s.Program, _ = os.Executable()
	if info, err := os.Stat(s.Program); err == nil {
		s.Size, s.Written = info.Size(), info.ModTime().UnixNano()
	}
	return s
}

func (s source) save(home string) error {
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return files.Replace(sourcePath(home), bytes.NewReader(data), 0o600)
}

// supersedes is one-sided for two programs, so that clients which run different copies do not undo each other's upgrade.
func (s source) supersedes(old source) bool {
	if s.Program == old.Program {
		return s.Size != old.Size || s.Written != old.Written
	}
	return s.Release.After(old.Release)
}

// due is false while another relay uses the browser, since a reload of the extension would take its tabs away.
func due(home string) bool {
	if host, err := os.Lstat(HostPath(home)); err != nil || !host.Mode().IsRegular() {
		return false // Nothing is installed, or the folder is one that launch has borrowed.
	}
	var old source
	_ = files.ReadJSON(sourcePath(home), &old) // The first release left none.
	return running().supersedes(old) && len(discovery.Relays(home)) == 0
}

// Upgrade unpacks this program over an earlier one, and lets the extension reload before a session can begin with it.
func Upgrade(ctx context.Context, home string) error {
	if !due(home) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, reloadPatience)
	defer cancel()
	lock := flock.New(filepath.Join(HostDir(home), "upgrade.lock")) // A client may start several relays at once.
	if _, err := lock.TryLockContext(ctx, pollInterval); err != nil {
		return err
	}
	defer lock.Close()
	if !due(home) {
		return nil
	}
	before, reloads := discovery.Hosts(home), !IsCurrent(home)
	if err := All(home); err != nil {
		return err
	}
	if reloads {
		AwaitHosts(ctx, home, func(now []protocol.Presence) bool {
			return len(now) >= len(before) && !slices.ContainsFunc(now, func(p protocol.Presence) bool { return slices.Contains(before, p) })
		})
	}
	return nil
}

// AwaitHosts waits until the running native hosts are as wanted, and reports whether that came before the end of ctx.
func AwaitHosts(ctx context.Context, home string, wanted func([]protocol.Presence) bool) bool {
	for !wanted(discovery.Hosts(home)) {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(pollInterval):
		}
	}
	return true
}
