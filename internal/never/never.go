// Package never keeps the user's never-list: the sites that no agent may use, whatever its grants.
//
// The list is a text file of its own, so that it holds while the store is locked or damaged.
package never

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/relay/files"
)

// List holds hosts, some with a port. An entry covers every scheme and every subdomain,
// since whoever writes bank.example means www.bank.example too.
type List []string

// Parse reads a site as a person types it, and returns its entry.
func Parse(text string) (string, error) {
	scheme, rest, found := strings.Cut(strings.TrimSpace(text), "://")
	if !found {
		scheme, rest = "https", scheme
	}
	where := site.Of(scheme + "://" + strings.TrimLeft(strings.TrimPrefix(rest, "*."), "."))
	host, port := split(where.String())
	if !where.OnWeb() || host == "" || strings.ContainsAny(host, "%,;") {
		return "", fmt.Errorf("%.200q is not a site; write one such as bank.example or localhost:3000", text)
	}
	return host + port, nil
}

// split takes a site or an entry apart. The port keeps its colon, and the host loses a final dot, which names the same server.
func split(name string) (host, port string) {
	if _, rest, found := strings.Cut(name, "://"); found {
		name = rest
	}
	if colon := strings.LastIndexByte(name, ':'); colon > strings.IndexByte(name, ']') {
		name, port = name[:colon], name[colon:]
	}
	return strings.TrimSuffix(name, "."), port
}

func isUnder(host, domain string) bool { return strings.HasSuffix("."+host, "."+domain) }

// Covers reports whether a site is ruled out.
func (l List) Covers(where site.Site) bool {
	host, port := split(where.String())
	if port == "" {
		port = map[bool]string{true: ":443", false: ":80"}[strings.HasPrefix(where.String(), "https:")]
	}
	return where.OnWeb() && slices.ContainsFunc(l, func(entry string) bool {
		domain, only := split(entry)
		return (only == "" || only == port) && isUnder(host, domain)
	})
}

// CoversCookie reports whether the cookies of a domain are sent to a site that is ruled out. Cookies know no ports,
// and a leading dot marks one that every subdomain gets.
func (l List) CoversCookie(domain string) bool {
	host, shared := strings.CutPrefix(strings.TrimSuffix(strings.ToLower(domain), "."), ".")
	host = strings.Trim(host, "[]")
	return slices.ContainsFunc(l, func(entry string) bool {
		listed, _ := split(entry)
		listed = strings.Trim(listed, "[]")
		return isUnder(host, listed) || shared && isUnder(listed, host)
	})
}

// File is where a list is kept: an entry to a line, and comments after a #. The zero File holds an empty list.
type File struct{ path string }

// In returns the file of a state folder.
func In(home string) File { return File{filepath.Join(home, "never.txt")} }

func (f File) lines() ([]string, error) {
	text, err := files.ReadText(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return slices.Collect(strings.Lines(string(text))), err
}

// entryOf gives no entry for a blank line or a comment.
func entryOf(line string) (string, error) {
	if line, _, _ = strings.Cut(line, "#"); strings.TrimSpace(line) == "" {
		return "", nil
	}
	return Parse(strings.TrimSpace(line))
}

// Read fails on a line that names no site, since skipping it would leave open what the user meant to close.
func (f File) Read() (list List, err error) {
	lines, err := f.lines()
	for i, line := range lines {
		entry, err := entryOf(line)
		if err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", f.path, i+1, err)
		}
		if entry != "" && !slices.Contains(list, entry) {
			list = append(list, entry)
		}
	}
	return list, err
}

// Set puts an entry on the list or takes it off, and reports whether that was a change. Other lines stay as they are.
func (f File) Set(entry string, listed bool) (changed bool, err error) {
	if f.path == "" {
		return false, errors.New("there is no state folder")
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return false, err
	}
	lock := flock.New(f.path + ".lock")
	if err := lock.Lock(); err != nil {
		return false, err
	}
	defer lock.Close()
	lines, err := f.lines()
	names := func(line string) bool { named, _ := entryOf(line); return named == entry }
	if err != nil || slices.ContainsFunc(lines, names) == listed {
		return false, err
	}
	text := strings.Join(slices.DeleteFunc(lines, names), "")
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	if listed {
		text += entry + "\n"
	}
	return true, files.Replace(f.path, strings.NewReader(text), 0o600)
}
