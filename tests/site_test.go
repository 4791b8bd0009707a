package tests

import (
	"crypto/rand"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// pages maps paths to HTML or to an http.HandlerFunc. In HTML, $SELF and $OTHER stand for the site's two origins.
type pages map[string]any

// site serves pages on loopback as two sites. They call report(value) to say what really happened in them.
type site struct {
	t          *testing.T
	url, other string

	mu       sync.Mutex
	reports  []string
	requests []string
}

const preamble = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
<script>window.report = value => { report.sent.push(fetch('/report', { method: 'POST', body: String(value), keepalive: true })) };
report.sent = []</script>`

func serve(t *testing.T, content pages) *site {
	s := &site{t: t}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		if s.requests = append(s.requests, "http://"+r.Host+r.URL.String()); r.URL.Path == "/report" {
			s.reports = append(s.reports, string(body))
		}
		s.mu.Unlock()
		switch page := content[r.URL.Path].(type) {
		case http.HandlerFunc:
			page(w, r)
		case string:
			io.WriteString(w, preamble+strings.NewReplacer("$OTHER", s.other, "$SELF", s.url).Replace(page))
		default:
			if r.URL.Path != "/report" {
				http.NotFound(w, r)
			}
		}
	}))
	s.url = "http://" + server.Listener.Addr().String()
	s.other = strings.Replace(s.url, "127.0.0.1", "localhost", 1)
	server.Start()
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return s
}

// answer is a response with headers given as name, value, name, value.
func answer(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		io.WriteString(w, body)
	}
}

// slow is a server that takes its time, or for ever.
func slow(delay time.Duration, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(delay):
			answer(200, body)(w, r)
		case <-r.Context().Done():
		}
	}
}

func attachment(name, body string) http.HandlerFunc {
	return answer(200, body, "Content-Type", "text/csv", "Content-Disposition", "attachment; filename="+name)
}

func (s *site) count(report string) (n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.reports {
		if r == report {
			n++
		}
	}
	return n
}

func (s *site) saw(report string) {
	s.t.Helper()
	defer func() {
		if s.count(report) == 0 {
			s.t.Logf("reports: %.300q", s.reports)
		}
	}()
	eventually(s.t, "report("+report+")", func() bool { return s.count(report) > 0 })
}

// flush waits for the reports that the open pages have sent, and proves with one more that they can send any.
func (s *site) flush() {
	s.t.Helper()
	browser, started := browserOf.Load(s.t)
	if !started {
		s.t.Fatal("the test has no browser from launch, visit or a desktop")
	}
	marker := "flushed " + rand.Text()
	browser.(pageRunner).runInPages(s, "Promise.allSettled(report.sent).then(() => (report('"+marker+"'), true))")
	s.saw(marker)
}

// neverSaw needs the page that would have reported to be open still.
func (s *site) neverSaw(report string) {
	s.t.Helper()
	s.flush()
	if s.count(report) > 0 {
		s.t.Errorf("the page reported %q", report)
	}
}

func (s *site) requested(url string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.requests, url)
}
