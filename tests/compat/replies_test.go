package compat

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// serve serves the release's page, at every path but that of a download.
func (r release) serve(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/download" {
			w.Header().Set("Content-Disposition", "attachment; filename=copy.html")
		}
		_, _ = w.Write(r.read("page.html"))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func call(ctx context.Context, client *mcp.ClientSession, tool, arguments string) (text string, failed bool) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	result, err := client.CallTool(ctx, &mcp.CallToolParams{Name: "browser_" + tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return err.Error(), true
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

var (
	ref      = regexp.MustCompile(`\be\d+\b`)
	refByRow = regexp.MustCompile(`\$REF\((\w+) ([^)]+)\)`)
	advice   = regexp.MustCompile(`(?s)[.;] .*|\.?\n.*|\.$`)
)

// sections splits a reply at its headings. Of an error it keeps the cause, since the advice after it may improve.
func sections(reply string) map[string]string {
	all := map[string]string{}
	for _, section := range strings.Split("\n"+reply, "\n### ")[1:] {
		title, body, _ := strings.Cut(strings.TrimSpace(section), "\n")
		if all[title] = body; title == "Error" {
			all[title] = advice.ReplaceAllString(body, "")
		}
	}
	return all
}

// TestReplies plays replies.txt. In it, ">>> TOOL ARGUMENTS" is followed by its reply, and ">>> do COMMANDS" only has to succeed.
// $REF(ROLE NAME) is the ref that an earlier reply gave to that element.
func TestReplies(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		u, site := newUser(t), r.serve(t)
		check(os.WriteFile(filepath.Join(u.workspace, "note.txt"), []byte("A note."), 0o600))
		client := u.relay("launch", "--headless", "--isolated", "--viewport-size=1280x720", "--timeout-action=20000",
			"--executable-path="+must(exec.LookPath("chromium")))
		general := strings.NewReplacer(site, "$SITE", u.home, "$HOME", u.workspace, "$WORKSPACE")
		var seen string // the replies so far, newest first
		var recording strings.Builder
		for _, exchange := range strings.Split("\n"+string(r.read("replies.txt")), "\n>>> ")[1:] {
			request, released, _ := strings.Cut(exchange, "\n")
			tool, arguments, _ := strings.Cut(strings.ReplaceAll(request, "$SITE", site), " ")
			arguments = refByRow.ReplaceAllStringFunc(arguments, func(mention string) string {
				row := refByRow.ReplaceAllString(mention, `$1 "$2"`)
				found := regexp.MustCompile(row + `.*?\[ref=(\w+)\]`).FindStringSubmatch(seen)
				if found == nil {
					t.Fatalf("no reply has given a ref to %s", row)
				}
				return found[1]
			})
			if tool == "do" {
				if reply, failed := call(t.Context(), client, "tool", fmt.Sprintf(`{"command": %q}`, arguments)); failed {
					t.Errorf("%s:\n%s", request, reply)
				}
				fmt.Fprintf(&recording, ">>> %s\n", request)
				continue
			}
			reply, failed := call(t.Context(), client, tool, arguments)
			seen, reply = reply+"\n"+seen, ref.ReplaceAllString(general.Replace(reply), "eN")
			fmt.Fprintf(&recording, ">>> %s\n%s\n\n", request, reply)
			if *record != "" {
				continue
			}
			if keeps(t, request, sections(released), sections(reply)); failed != strings.HasPrefix(released, "### Error") {
				t.Errorf("%s: isError is %t:\n%s", request, failed, reply)
			}
		}
		if *record != "" {
			check(os.WriteFile(r.path("replies.txt"), []byte(recording.String()), 0o644))
		}
	})
}
