// Package native is the native messaging host. The browser starts it; it tells the extension
// where relays listen, and shows it the stored grants. No CDP passes through it.
package native

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/mcpextension/mcp-extension/internal/album"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/discovery"
	"github.com/mcpextension/mcp-extension/store"
)

const (
	activityShown = 200
	// rescanInterval makes up for notifications that never come, as on Windows and on network drives.
	rescanInterval = 2 * time.Second
)

// BuildFile holds a digest of the installed extension. It is in the run folder, which the host watches anyway.
func BuildFile(home string) string { return filepath.Join(discovery.RunDir(home), "build") }

// Serve talks to the extension until it closes in.
func Serve(home string, in io.Reader, out io.Writer) error {
	hello, err := protocol.ReadNative(in)
	if err != nil {
		return err
	}
	var presence protocol.Presence
	if err := json.Unmarshal(hello.Params, &presence); err != nil {
		return fmt.Errorf("the first message must be a hello: %w", err)
	}
	watcher, err := watch(discovery.RunDir(home))
	if err != nil {
		return err
	}
	defer watcher.Close()
	withdraw, err := discovery.AnnounceHost(home, rand.Text(), presence)
	if err != nil {
		return err
	}
	defer withdraw()
	album.In(home).Prune()

	installed := isInstalled(home)
	rescan := time.NewTicker(rescanInterval)
	defer rescan.Stop()
	h := &host{home: home, out: out, store: store.In(home), profile: presence.Profile.ID}
	requests, ended := readRequests(in)
	for err = h.sendRelays(); err == nil; {
		select {
		case event := <-watcher.Events:
			if event.Name == discovery.RunDir(home) {
				return errors.New("the run folder was removed") // The extension starts a new host, which makes it again.
			}
			if filepath.Ext(event.Name) == ".json" || event.Name == BuildFile(home) {
				err = h.sendRelays()
			}
		case <-watcher.Errors: // The next rescan finds what was lost.
		case <-rescan.C:
			if installed && !isInstalled(home) {
				return nil // Windows deletes nothing that a process holds open.
			}
			err = h.sendRelays()
		case request := <-requests:
			err = h.answer(request)
		case err = <-ended:
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func isInstalled(home string) bool {
	_, err := os.Stat(filepath.Join(home, "extension"))
	return !errors.Is(err, os.ErrNotExist)
}

func watch(dir string) (*fsnotify.Watcher, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	if err := watcher.Add(dir); err != nil {
		return nil, errors.Join(err, watcher.Close())
	}
	return watcher, nil
}

func readRequests(in io.Reader) (<-chan protocol.Message, <-chan error) {
	requests, ended := make(chan protocol.Message), make(chan error, 1)
	go func() {
		for {
			request, err := protocol.ReadNative(in)
			if err != nil {
				ended <- err
				return
			}
			requests <- request
		}
	}()
	return requests, ended
}

type host struct {
	home    string
	out     io.Writer
	store   *store.Store
	profile string
	told    []byte // the last list of relays
}

// sendRelays tells of the relays, if they have changed.
func (h *host) sendRelays() error {
	build, _ := os.ReadFile(BuildFile(h.home)) // An extension from a store has none.
	relays := append([]protocol.Relay{}, discovery.Relays(h.home)...)
	params, err := json.Marshal(protocol.Relays{Relays: relays, Build: string(build)})
	if err != nil || bytes.Equal(params, h.told) {
		return err
	}
	h.told = params
	return protocol.WriteNative(h.out, protocol.Message{Method: protocol.NativeRelays, Params: params})
}

func (h *host) answer(request protocol.Message) error {
	reply := protocol.Message{ID: request.ID}
	result, err := h.perform(request)
	if err == nil {
		reply.Result, err = json.Marshal(result)
	}
	if err != nil {
		reply.Error = &protocol.Error{Code: protocol.CodeForbidden, Message: err.Error()}
	}
	return protocol.WriteNative(h.out, reply)
}

func (h *host) perform(request protocol.Message) (any, error) {
	switch request.Method {
	case protocol.NativeGrants:
		grants, grantsErr := h.store.Grants()
		activity, activityErr := h.store.Activity(activityShown)
		grants = slices.DeleteFunc(grants, func(g store.Grant) bool { return g.Profile != "" && g.Profile != h.profile })
		if grantsErr != nil {
			return nil, grantsErr
		}
		return map[string]any{"grants": grants, "never": h.neverList(), "activity": activity}, activityErr
	case protocol.NativeRevoke:
		var id protocol.Text
		if err := json.Unmarshal(request.Params, &id); err != nil {
			return nil, err
		}
		return h.store.Revoke(func(g store.Grant) bool { return g.ID == id.Text })
	case protocol.NativeLevel:
		return h.setLevel(request.Params)
	case protocol.NativeNever:
		return h.setNever(request.Params)
	case protocol.NativeActivity:
		return h.activity(request.Params)
	case protocol.NativePictures:
		return h.pictures(request.Params)
	default:
		return nil, fmt.Errorf("the native host does not know %q; run `mcp-extension install` to upgrade it", request.Method)
	}
}
