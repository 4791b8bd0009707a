package server

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	rootsPatience = time.Second
	// From this protocol on, a server cannot send requests; it asks by way of a call's result.
	firstStatelessProtocol = "2026-07-28"
)

// roots is the client's workspace folders. It asks once, and falls back on the working folder.
type roots struct {
	ignore bool

	mu      sync.Mutex // guards the fields below
	asked   bool
	folders []string
}

func (r *roots) forget() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.asked = false
}

// due reports whether the client should be asked now. It runs under the lock.
func (r *roots) due(request *mcp.CallToolRequest) bool {
	capabilities := request.ClientCapabilities()
	due := !r.asked && !r.ignore && capabilities != nil && capabilities.RootsV2 != nil
	r.asked = true
	return due
}

// question returns a result that asks for the roots, if the protocol needs it done that way.
func (r *roots) question(request *mcp.CallToolRequest) *mcp.CallToolResult {
	if request.ProtocolVersion() < firstStatelessProtocol {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if answer, ok := request.Params.InputResponses["roots"].(*mcp.ListRootsResult); ok && !r.ignore {
		r.take(answer)
	}
	if !r.due(request) {
		return nil
	}
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"roots": &mcp.ListRootsParams{}}}
}

func (r *roots) get(ctx context.Context, request *mcp.CallToolRequest) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.due(request) {
		ctx, cancel := context.WithTimeout(ctx, rootsPatience)
		defer cancel()
		if answer, err := request.Session.ListRoots(ctx, nil); err == nil {
			r.take(answer)
		}
	}
	if len(r.folders) == 0 {
		return WorkingFolder()
	}
	return r.folders
}

func (r *roots) take(answer *mcp.ListRootsResult) {
	r.folders = nil
	for _, root := range answer.Roots {
		if u, err := url.Parse(root.URI); err == nil && u.Scheme == "file" {
			path := filepath.FromSlash(u.Path)
			if drive := strings.TrimPrefix(path, `\`); filepath.VolumeName(drive) != "" { // file:///C:/work
				path = drive
			}
			r.folders = append(r.folders, path)
		}
	}
}

// WorkingFolder is the workspace of a client that names none.
func WorkingFolder() []string {
	folder, _ := filepath.Abs(".")
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	return []string{folder}
}
