package compat

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"

	"github.com/mcpextension/mcp-extension/relay/config"
	"github.com/mcpextension/mcp-extension/relay/tools"
)

func capabilityFlags() (flags []string) {
	for _, name := range tools.Capabilities {
		flags = append(flags, "--caps="+name)
	}
	return flags
}

// completions asks the program which words may follow a command, as a shell does.
func (u user) completions(command []string, start string) (words []string) {
	for line := range strings.Lines(string(must(u.command(slices.Concat([]string{"__complete"}, command, []string{start})...).Output()))) {
		if word, _, described := strings.Cut(line, "\t"); described {
			words = append(words, word)
		}
	}
	return words
}

func (u user) listCommands(into map[string][]string, command ...string) {
	into[strings.Join(command, " ")] = u.completions(command, "-")
	for _, word := range u.completions(command, "") {
		if word != "help" {
			u.listCommands(into, append(slices.Clone(command), word)...)
		}
	}
}

func TestCommands(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		u := newUser(t)
		for command, flags := range pinned(r, "commands.json", func() map[string][]string {
			commands := map[string][]string{}
			u.listCommands(commands)
			commands["do"] = missing(commands[""], []string{"--version", "-V"}) // It takes the relay's flags, and hides them.
			return commands
		}) {
			// Flags are parsed before help is given, and 1 is a value of every type.
			args := append(strings.Fields(command), "--help")
			for _, flag := range flags {
				args = append(args, flag+"=1")
			}
			if help := u.run(args...); !strings.Contains(help, strings.TrimSpace("Usage:\n  mcp-extension "+command)) {
				t.Errorf("%q is no longer a command:\n%s", command, help)
			}
		}
	})
}

// settings is how a release could be configured.
type settings struct {
	Defaults map[string]any // as browser_get_config shows them
	Each     []setting
}

type setting struct {
	Name      string
	Sample    any      // a value other than the default
	With      []string `json:",omitempty"` // the arguments that it needs beside it
	Choices   []string `json:",omitempty"`
	Variables []string
	Key       string `json:",omitempty"` // after a !, it means the opposite
}

// sampleFiles are in the working folder when settings are loaded.
var sampleFiles = map[string]string{"empty.json": "{}", "secrets.env": "NAME=value", "init.js": "0", "state.json": `{"cookies": []}`}

func describeSettings() (all []setting) {
	samples := map[string]any{
		"config": "empty.json", "secrets": "secrets.env", "init-script": "init.js", "storage-state": "state.json", "browser": "brave",
		"viewport-size": "800x600", "host": "127.0.0.1", "cdp-endpoint": "http://localhost:9", "cdp-header": "Name: value", "caps": "pdf",
		"executable-path": "./chromium", "workspace": ".",
	}
	needs := map[string]string{
		"host": "--port=0", "allowed-hosts": "--port=0", "shared-browser-context": "--port=0",
		"cdp-header": "--cdp-endpoint=http://localhost:9", "cdp-timeout": "--cdp-endpoint=http://localhost:9",
	}
	choices := map[string][]string{"caps": tools.Capabilities, "browser": {"chrome", "msedge", "chromium", "brave"}}
	for _, d := range config.Describe() {
		s := setting{Name: d.Name, Sample: "sample.test", With: strings.Fields(needs[d.Name]), Variables: d.Variables, Key: d.Key}
		switch d.Default.(type) {
		case bool:
			s.Sample = true
		case int:
			s.Sample = 4321
		}
		if s.Choices = slices.Concat(d.Choices, choices[d.Name]); len(d.Choices) > 0 {
			s.Sample = missing(d.Choices, []string{d.Default.(string)})[0]
		}
		if sample, special := samples[d.Name]; special {
			s.Sample = sample
		}
		if d.LaunchOnly {
			s.With = []string{"launch"}
		}
		if !d.Refused {
			all = append(all, s)
		}
	}
	return all
}

// resolve returns the settings that come of a command line, apart from the name of the config file.
func resolve(t *testing.T, args ...string) map[string]any {
	t.Helper()
	flags, launching := pflag.NewFlagSet("", pflag.ContinueOnError), slices.Contains(args, "launch")
	config.AddFlags(flags, launching)
	if err := flags.Parse(args); err != nil {
		t.Fatalf("%q: %v", args, err)
	}
	c, err := config.Load(flags, launching)
	if err != nil {
		t.Fatalf("%q: %v", args, err)
	}
	if c.Tools.Resolved["config"] == keyFile {
		delete(c.Tools.Resolved, "config")
	}
	return c.Tools.Resolved
}

const keyFile = "key.json"

func (s setting) value(opposite bool) any {
	if opposite {
		return false
	}
	return s.Sample
}

// check makes sure that the flag has an effect, and that its variables and its key have the same.
func (s setting) check(t *testing.T) {
	with := func(more ...string) map[string]any { t.Helper(); return resolve(t, slices.Concat(s.With, more)...) }
	want := with(fmt.Sprintf("--%s=%v", s.Name, s.Sample))
	if cmp.Equal(want, with()) {
		t.Error("the flag has no effect")
	}
	for _, choice := range s.Choices {
		with("--" + s.Name + "=" + choice)
	}
	for _, prefix := range []string{"MCP_EXTENSION_", "PLAYWRIGHT_MCP_"} {
		for _, name := range s.Variables {
			t.Setenv(prefix+name, fmt.Sprint(s.value(strings.HasPrefix(s.Name, "no-") && !strings.HasPrefix(name, "NO_"))))
			if diff := cmp.Diff(want, with()); diff != "" {
				t.Errorf("%s (-flag +variable):\n%s", prefix+name, diff)
			}
			t.Setenv(prefix+name, "")
		}
	}
	if key, opposite := strings.CutPrefix(s.Key, "!"); key != "" {
		value := s.value(opposite)
		for _, part := range slices.Backward(strings.Split(key, ".")) {
			value = map[string]any{part: value}
		}
		check(os.WriteFile(keyFile, must(json.Marshal(value)), 0o600))
		if diff := cmp.Diff(want, with("--config="+keyFile)); diff != "" {
			t.Errorf("%s (-flag +key):\n%s", key, diff)
		}
	}
}

func TestSettings(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		t.Setenv("MCP_EXTENSION_HOME", scratch(t))
		t.Chdir(scratch(t))
		check(os.Symlink(must(exec.LookPath("chromium")), "chromium"))
		for name, content := range sampleFiles {
			check(os.WriteFile(name, []byte(content), 0o600))
		}
		released := pinned(r, "settings.json", func() settings { return settings{resolve(t), describeSettings()} })
		keeps(t, "the default", released.Defaults, resolve(t))
		for _, s := range released.Each {
			t.Run(s.Name, s.check)
		}
	})
}
