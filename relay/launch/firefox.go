package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/driver/bidi"
	"github.com/mcpextension/mcp-extension/internal/program"
)

func findFirefox(options Options) (string, error) {
	if _, err := firefoxProxy(options); err != nil {
		return "", err
	}
	if options.Executable != "" {
		return findExecutable(options)
	}
	names := []string{"firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"}
	for _, name := range append(names, onWindows(`Mozilla Firefox\firefox.exe`)...) {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	install := "`sudo apt install firefox-esr` (Fedora: `sudo dnf install firefox`)"
	switch runtime.GOOS {
	case "darwin":
		install = "`brew install --cask firefox`"
	case "windows":
		install = "`winget install Mozilla.Firefox`"
	}
	return "", fmt.Errorf("firefox was not found; install it with %s, or pass --executable-path", install)
}

func startFirefox(ctx context.Context, b *owned, options Options, dirs folders) (driver.Dial, error) {
	if lacksDisplay(options) {
		return nil, errNoDisplay
	}
	if err := writeFirefoxPreferences(options, dirs); err != nil {
		return nil, fmt.Errorf("the browser's profile could not be set up: %w", err)
	}
	args := []string{"--profile", dirs.profile, "--no-remote", "--marionette", "--remote-debugging-port=0"}
	if options.Headless {
		args = append(args, "--headless")
	}
	portFile := filepath.Join(dirs.profile, "MarionetteActivePort")
	_ = os.Remove(portFile) // A browser that was killed leaves one behind.
	p, err := b.run(program.Command{
		Path: options.Executable, Args: slices.Concat(args, options.Args, []string{"about:blank"}), Remove: dirs.temporary,
		Env: []string{"MOZ_CRASHREPORTER_DISABLE=1"},
	})
	if err != nil {
		return nil, err
	}
	port, err := awaitPort(ctx, p, portFile)
	if err != nil {
		return nil, err
	}
	return bidi.New(bidi.Options{Address: "marionette://127.0.0.1:" + port, IgnoreHTTPSErrors: options.IgnoreHTTPSErrors}).Dial, nil
}

// awaitPort waits for Firefox to write its port into a file.
func awaitPort(ctx context.Context, p *program.Process, path string) (string, error) {
	for {
		if port, _ := os.ReadFile(path); len(port) > 0 {
			return strings.TrimSpace(string(port)), nil
		}
		select {
		case <-time.After(20 * time.Millisecond):
		case <-p.Exited():
			return "", errors.New("the browser exited at once; another may be using its profile. It said: " + cmp.Or(p.Said(), "nothing"))
		case <-ctx.Done():
			return "", fmt.Errorf("%w; another Firefox may be using its profile, and a snap or Flatpak cannot be launched", context.Cause(ctx))
		}
	}
}
