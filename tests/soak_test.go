//go:build soak

package tests

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

func init() { measuring = true }

const (
	maxResidentMB = 60
	maxGoroutines = 20
	maxOpenFiles  = 16
	maxPeakMB     = 80
	large         = 50 << 20
	huge          = 200 << 20
)

var soakPages = pages{
	"/count": `<title>Count</title><button onclick="out.textContent = 'n=' + ++n">Add</button><p id="out"></p><input>
		<script>let n = 0</script>`,
	"/flood": `<button onclick="out.textContent = 'n=' + ++n">Add</button><p id="out"></p><script>let n = 0;
		async function flood() {
			for (let i = 0; i < 200; i++) {
				for (let j = 0; j < 500; j++) console.log('message', i * 500 + j, { j });
				await Promise.all(Array.from({ length: 50 }, (_, j) => fetch('/tiny?' + (i * 50 + j)).then(r => r.text())));
			}
			report('flooded');
		}</script>`,
	"/tiny": answer(200, "x"),
	"/up":   uploadPage,
	"/big":  answer(200, strings.Repeat("x", large), "Content-Type", "text/plain"),
}

// soaking is a relay whose standard error is kept, for the list of goroutines that it prints when told to quit.
type soaking struct {
	agent
	stderr *bytes.Buffer
}

func (d *desktop) soaking(name, path string, flags ...string) soaking {
	d.cli("grants", "add", "--client", name, d.url)
	r := &relay{process: d.command(append(flags, "--timeout-action=30000")...), workspace: d.workspace}
	s := soaking{agent{d.t, r}, &bytes.Buffer{}}
	r.process.Stderr = s.stderr
	r.start(name)
	d.t.Cleanup(func() { r.session.Close() })
	s.open(d.url + path)
	return s
}

func (s soaking) megabytes(field string) int {
	return must(strconv.Atoi(readFile(s.t, fmt.Sprintf("/proc/%d/status", s.process.Process.Pid)).find(field+`:\s*(\d+)`))) >> 10
}

func (s soaking) awaitMemory() {
	s.t.Helper()
	eventually(s.t, "the memory going back", func() bool { return s.megabytes("VmRSS") < maxResidentMB })
}

// finish checks that the relay holds no more than one that has done nothing.
func (s soaking) finish() {
	s.t.Helper()
	s.call("close", nil)
	s.awaitMemory()
	resident, peak, files := s.megabytes("VmRSS"), s.megabytes("VmHWM"), must(os.ReadDir(fmt.Sprintf("/proc/%d/fd", s.process.Process.Pid)))
	s.process.Process.Signal(syscall.SIGQUIT)
	s.session.Wait()
	goroutines := 0
	for stack := range strings.SplitSeq(s.stderr.String(), "\n\n") {
		if strings.HasPrefix(stack, "goroutine ") && !regexp.MustCompile(`created by runtime\.`).MatchString(stack) {
			goroutines++
		}
	}
	s.t.Logf("%d MB resident (%d at the peak), %d open files, %d goroutines", resident, peak, len(files), goroutines)
	if peak >= maxPeakMB {
		s.t.Errorf("the relay took %d MB at its peak", peak)
	}
	if len(files) > maxOpenFiles || goroutines == 0 || goroutines > maxGoroutines {
		s.t.Errorf("something leaked:\n%.20000s", s.stderr)
	}
}

func (d *desktop) checkNothingIsLeft() {
	d.t.Helper()
	eventually(d.t, "only the user's tabs being left", func() bool {
		return d.chrome("[(await chrome.tabs.query({})).length, (await chrome.tabGroups.query({})).length].join()").s == `"3,0"`
	})
	for _, pattern := range []string{"run/*.json", "run/*.lock", "output/*"} {
		if left := must(filepath.Glob(filepath.Join(d.home, pattern))); len(left) > 0 {
			d.t.Errorf("files were left: %v", left)
		}
	}
}

// add clicks, and checks by the page's own count that no click was lost or doubled.
func (s soaking) add(n int) {
	if r := s.try("click", args{"target": "button"}); !strings.Contains(r.s, fmt.Sprintf("n=%d\n", n)) {
		s.t.Errorf("click %d: %s", n, r.s)
	}
}

func TestSoakCalls(t *testing.T) {
	d := newDesktop(t, soakPages)
	s := d.soaking("one", "/count")
	for n := 1; n <= 2500 && !t.Failed(); n++ {
		s.add(n)
		s.call("type", args{"target": "input", "text": fmt.Sprint("line ", n)})
		s.snapshot().has(fmt.Sprint("line ", n))
		s.eval("() => n").has(fmt.Sprintf("\n%d\n", n))
	}
	s.finish()
	d.checkNothingIsLeft()
}

func TestSoakReconnections(t *testing.T) {
	d := newDesktop(t, soakPages)
	s := d.soaking("one", "/count")
	for n := 1; n <= 1000 && !t.Failed(); n++ {
		s.do("release").has("released")
		s.add(n)
	}
	s.finish()
	d.checkNothingIsLeft()
}

func TestSoakFlood(t *testing.T) {
	d := newDesktop(t, soakPages)
	s := d.soaking("one", "/flood")
	s.eval("() => { flood() }")
	began, slowest, n := time.Now(), time.Duration(0), 0
	for d.count("flooded") == 0 && !t.Failed() {
		sent := time.Now()
		n++
		s.add(n)
		s.snapshot()
		slowest = max(slowest, time.Since(sent))
	}
	t.Logf("%d clicks and snapshots in the %v of the flood; the slowest pair took %v",
		n, time.Since(began).Round(time.Second), slowest.Round(time.Millisecond))
	s.call("console_messages", nil).has("dropped", "message 99999")
	s.call("network_requests", args{"filter": `\?9999`}).has("dropped", "/tiny?9999")
	s.finish()
	d.checkNothingIsLeft()
}

func TestSoakTenClients(t *testing.T) {
	d := newDesktop(t, soakPages)
	var clients []soaking
	for i := range 10 {
		clients = append(clients, d.soaking(fmt.Sprint("client ", i), "/count"))
	}
	var working sync.WaitGroup
	for _, s := range clients {
		working.Go(func() {
			for n := 1; n <= 100 && !t.Failed(); n++ {
				s.add(n)
			}
		})
	}
	working.Wait()
	for _, s := range clients {
		s.finish()
	}
	d.checkNothingIsLeft()
}

func TestSoakLargeFiles(t *testing.T) {
	d := newDesktop(t, soakPages)
	s := d.soaking("one", "/up")
	timed := func(what, tool string, arguments args) {
		began := time.Now()
		s.call(tool, arguments)
		t.Logf("%s took %v", what, time.Since(began).Round(time.Millisecond))
	}
	s.eval("() => fetch('/big').then(r => r.text()).then(text => text.length)").has(strconv.Itoa(large))
	index := s.call("network_requests", args{"filter": "big"}).find(`(\d+)\. \[GET\]`)
	timed("saving the body", "network_request", args{"index": index, "part": "response-body", "filename": "big.txt"})
	s.click("Attach")
	timed("the upload", "file_upload", args{"paths": []string{"big.txt"}})
	d.saw(fmt.Sprint("big.txt ", large))

	if err := os.Truncate(filepath.Join(d.workspace, "big.txt"), huge); err != nil {
		t.Fatal(err)
	}
	s.click("Attach")
	s.call("tabs", args{"action": "new", "url": d.url + "/count"})
	var uploading sync.WaitGroup
	var uploaded atomic.Bool
	uploading.Go(func() {
		defer uploaded.Store(true)
		timed("the huge upload", "file_upload", args{"paths": []string{"big.txt"}, "tab": "t1"})
	})
	clicks := 0
	for ; !uploaded.Load(); clicks++ {
		s.add(clicks + 1)
	}
	uploading.Wait()
	t.Logf("another tab took %d clicks meanwhile", clicks)
	if clicks < 3 {
		t.Error("the upload held up the other tab")
	}
	d.saw(fmt.Sprint("big.txt ", huge))
	s.finish()
	d.checkNothingIsLeft()
}
