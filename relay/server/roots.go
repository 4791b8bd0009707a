package server

import (
	"context"
	"net/url"
	"path/filepath"
	"regexp"
	"runtime"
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
		if folder := folderOf(runtime.GOOS, root.URI); folder != "" {
			r.folders = append(r.folders, folder)
		}
	}
}

var drive = regexp.MustCompile(`^/*([A-Za-z])[:|](?:/|$)`)

// folderOf returns the folder that a root names on a system, or "" if it names none there.
// Clients write roots loosely, as in file://d:\work, which is no URL.
func folderOf(system, root string) string {
	scheme, path, _ := strings.Cut(root, ":")
	if !strings.EqualFold(scheme, "file") {
		return ""
	}
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	if system == "windows" {
		path = strings.ReplaceAll(path, `\`, "/")
	}
	if strings.HasPrefix(strings.ToLower(path), "//localhost/") {
		path = path[len("//localhost"):]
	}
	bare := strings.TrimLeft(path, "/")
	slashes := len(path) - len(bare)
	switch {
	case system != "windows" && slashes == 2: // The host is taken for this machine's name.
		_, below, _ := strings.Cut(bare, "/")
		if below == "" {
			return ""
		}
		return "/" + below
	case system != "windows" && slashes > 0:
		return "/" + bare
	case system == "windows" && drive.MatchString(path):
		return strings.ReplaceAll(drive.ReplaceAllString(path, "$1:/"), "/", `\`)
	case system == "windows" && (slashes == 2 || slashes > 3) && strings.Contains(strings.TrimRight(bare, "/"), "/"):
		return `\\` + strings.ReplaceAll(bare, "/", `\`)
	default:
		return ""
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
