package compat

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// schema is the part of a JSON schema that decides which arguments are accepted.
type schema struct {
	Type       string             `json:"type,omitempty"`
	Enum       []string           `json:"enum,omitempty"`
	Required   []string           `json:"required,omitempty"`
	Properties map[string]*schema `json:"properties,omitempty"`
	Items      *schema            `json:"items,omitempty"`
	AnyOf      []*schema          `json:"anyOf,omitempty"`
}

// narrowings lists the ways in which s refuses something that old accepted.
func (s *schema) narrowings(path string, old *schema) (found []string) {
	report := func(format string, args ...any) { found = append(found, path+" "+fmt.Sprintf(format, args...)) }
	switch {
	case s == nil:
		report("is gone")
	case old.AnyOf != nil:
		for _, choice := range old.AnyOf {
			found = append(found, s.narrowings(path, choice)...)
		}
	case s.AnyOf != nil:
		if !slices.ContainsFunc(s.AnyOf, func(choice *schema) bool { return choice.narrowings(path, old) == nil }) {
			report("no longer takes its %s", old.Type)
		}
	case s.Type != old.Type && (s.Type != "number" || old.Type != "integer"):
		report("was a %s, and is a %s", old.Type, s.Type)
	default:
		if s.Enum != nil && (old.Enum == nil || missing(old.Enum, s.Enum) != nil) {
			report("took %q, and takes only %q", old.Enum, s.Enum)
		}
		if added := missing(s.Required, old.Required); added != nil {
			report("now requires %q", added)
		}
		for name, property := range old.Properties {
			found = append(found, s.Properties[name].narrowings(path+"."+name, property)...)
		}
		if old.Items != nil {
			found = append(found, s.Items.narrowings(path+"[]", old.Items)...)
		}
	}
	return found
}

func missing(wanted, from []string) (absent []string) {
	for _, entry := range wanted {
		if !slices.Contains(from, entry) {
			absent = append(absent, entry)
		}
	}
	return absent
}

func schemas(t *testing.T, client *mcp.ClientSession) map[string]*schema {
	all := map[string]*schema{}
	for tool, err := range client.Tools(t.Context(), nil) {
		check(err)
		all[tool.Name] = new(schema)
		check(json.Unmarshal(must(json.Marshal(tool.InputSchema)), all[tool.Name]))
	}
	return all
}

// toolset is the schemas that a release had, and the tools that each flag offered.
type toolset struct {
	Offered map[string][]string `json:"offered"`
	Schemas map[string]*schema  `json:"schemas"`
}

const plainFlag = "--extension"

func pinnedTools(t *testing.T, r release) toolset {
	return pinned(r, "tools.json", func() toolset {
		set := toolset{map[string][]string{}, map[string]*schema{}}
		for _, flag := range append([]string{plainFlag, "--tools=command", "--tools=playwright"}, capabilityFlags()...) {
			for name, arguments := range schemas(t, newUser(t).relay(flag)) {
				set.Offered[flag], set.Schemas[name] = append(set.Offered[flag], name), arguments
			}
			slices.Sort(set.Offered[flag])
		}
		return set
	})
}

func (set toolset) checkOffered(t *testing.T, flag string, client *mcp.ClientSession) {
	t.Helper()
	today := schemas(t, client)
	for _, name := range set.Offered[flag] {
		for _, narrowing := range today[name].narrowings(name, set.Schemas[name]) {
			t.Errorf("with %s, %s", flag, narrowing)
		}
	}
}

func TestTools(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		set := pinnedTools(t, r)
		for flag := range set.Offered {
			set.checkOffered(t, flag, newUser(t).relay(flag))
		}
	})
}

type bearer string

func (token bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(request)
}

func TestHTTPRoutes(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		server := newUser(t).command("--port=0", "--token=open-sesame")
		announcement := bufio.NewReader(must(server.StderrPipe()))
		check(server.Start())
		t.Cleanup(func() { server.Process.Kill(); server.Wait() })
		line := must(announcement.ReadString('\n'))
		if !regexp.MustCompile(`^Listening on http://localhost:\d+\n`).MatchString(line) {
			t.Fatalf("the first line, from which scripts take the port, is %q", line)
		}
		address, set := strings.Fields(line)[2], pinnedTools(t, r)
		client := &http.Client{Transport: bearer("open-sesame")}
		set.checkOffered(t, plainFlag, connect(t, &mcp.StreamableClientTransport{Endpoint: address + "/mcp", HTTPClient: client}))
		set.checkOffered(t, plainFlag, connect(t, &mcp.SSEClientTransport{Endpoint: address + "/sse", HTTPClient: client}))
	})
}
