package launch

import (
	"context"
	"errors"
	"os"
	"runtime"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/program"
)

// engine is a kind of browser that takes no extension, and is reached through a driver of its own.
type engine struct {
	// find returns the program to run, or says how to install it. It also refuses options that the engine has no use for.
	find func(Options) (string, error)
	// start runs the browser, with b.run, and returns once it can be dialled.
	start func(ctx context.Context, b *owned, options Options, dirs folders) (driver.Dial, error)
}

// engineOf returns the engine that --browser names, unless that is one of the Chromium family.
func engineOf(browser string) (engine, bool) {
	switch browser {
	case "firefox":
		return engine{findFirefox, startFirefox}, true
	case "webkit":
		return engine{webKitOn(runtime.GOOS).find, webKitOn(runtime.GOOS).start}, true
	default:
		return engine{}, false
	}
}

// folders are where one browser keeps its files. They need not exist yet.
type folders struct {
	home      string
	profile   string
	downloads string
	// temporary is for program.Command.Remove: what must go when the browser does.
	temporary []string
}

// run starts a program that the browser needs. Programs are stopped in the reverse order, and the browser
// counts as exited once any of them has.
func (b *owned) run(command program.Command) (*program.Process, error) {
	p, err := program.Start(command)
	if err == nil {
		b.ends, b.cleanUp = append(b.ends, p.Exited()), append(b.cleanUp, p.Stop)
	}
	return p, err
}

var errNoDisplay = errors.New("the browser exited at once because there is no display; pass --headless")

func lacksDisplay(options Options) bool {
	return !options.Headless && runtime.GOOS == "linux" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == ""
}
