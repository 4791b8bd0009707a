package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/never"
	"github.com/mcpextension/mcp-extension/relay/browser"
	"github.com/mcpextension/mcp-extension/relay/consent"
	"github.com/mcpextension/mcp-extension/relay/files"
	"github.com/mcpextension/mcp-extension/relay/install"
	"github.com/mcpextension/mcp-extension/relay/server"
	"github.com/mcpextension/mcp-extension/relay/session"
	"github.com/mcpextension/mcp-extension/relay/tools"
)

// Config is a relay, ready to run.
type Config struct {
	server.Options
	Home     string
	Debug    bool
	Warnings []string
}

// Load merges and checks the settings. flags must have been through AddFlags and parsed.
func Load(flags *pflag.FlagSet, launching bool) (c Config, err error) {
	v, err := merge(flags)
	if err != nil {
		return c, err
	}
	if err := v.check(launching); err != nil {
		return c, err
	}
	if c.Home, err = files.Home(); err != nil {
		return c, err
	}
	c.Debug, c.IgnoreRoots = v.on("debug"), v.on("ignore-roots")
	var errs [5]error
	c.Tools, errs[0] = v.toolOptions(c.Home, launching)
	c.HTTP, errs[1] = v.httpOptions()
	c.Session, errs[2] = v.sessionOptions(launching)
	c.Session.Never = never.In(c.Home)
	if c.Warnings = v.warnings; launching {
		errs[3] = v.useLaunch(&c)
	} else {
		errs[3] = v.useExistingBrowser(&c)
	}
	c.Workspace, errs[4] = v.workspace()
	return c, cmp.Or(errs[:]...)
}

func (v *values) check(launching bool) error {
	for _, s := range settings {
		_, isNumber := s.fallback.(int)
		switch {
		case !v.given(s.name):
		case s.scope == launchOnly && !launching:
			return fmt.Errorf("--%s is for a browser that mcp-extension starts itself. Use:\n\n  %s", s.name, v.launchLine())
		case s.scope == relayOnly && launching:
			return fmt.Errorf("--%s is for a browser that is running already; leave out either it or `launch`", s.name)
		case isNumber && (v.number(s.name) < 0 || s.name != "output-max-size" && v.number(s.name) > 1<<31):
			return fmt.Errorf("--%s must be between 0 and %d", s.name, 1<<31)
		default:
			if err := s.checkChoice(v); err != nil {
				return fmt.Errorf("--%s %w", s.name, err)
			}
		}
	}
	return nil
}

func (v *values) launchLine() string {
	var line strings.Builder
	line.WriteString("mcp-extension launch")
	for _, s := range settings {
		if _, isList := s.fallback.([]string); !v.given(s.name) || !s.appliesTo(true) {
			continue
		} else if isList {
			for _, entry := range v.list(s.name, "") {
				if s.secret {
					entry = "…"
				}
				line.WriteString(" --" + s.name + "=" + install.ShellWord(entry))
			}
		} else if line.WriteString(" --" + s.name); s.secret {
			line.WriteString("=…")
		} else if s.fallback != false {
			line.WriteString("=" + install.ShellWord(v.text(s.name)))
		}
	}
	return line.String()
}

func (v *values) duration(name string) time.Duration {
	return time.Duration(max(0, v.number(name))) * time.Millisecond
}

func (v *values) toolOptions(home string, launching bool) (tools.Options, error) {
	const leastReply = 2000
	o := tools.Options{
		Set: v.text("tools"), SnapshotMode: v.text("snapshot-mode"), SnapshotBoxes: v.on("snapshot-boxes"),
		MaxReplyBytes: v.number("max-reply-bytes"),
		Codegen:       v.text("codegen"), ConsoleLevel: v.text("console-level"), Images: v.text("image-responses"),
		AbsolutePaths: v.text("file-paths") == "absolute", SaveSession: v.on("save-session"),
		WebMCP: !v.on("no-webmcp") && v.text("tools") != "command",
		Home:   home, OutputChosen: v.text("output-dir") != "", Unrestricted: v.on("allow-unrestricted-file-access"),
		Resolved: v.resolved(launching),
	}
	for _, name := range v.list("caps", ", ") {
		if name = strings.ToLower(name); !slices.Contains(tools.Capabilities, name) && !strings.HasPrefix(name, "core") {
			return o, fmt.Errorf("--caps has no %q; choose from %s", name, strings.Join(tools.Capabilities, ", "))
		}
		o.Capabilities = append(o.Capabilities, name)
	}
	if v.on("vision") {
		o.Capabilities = append(o.Capabilities, "vision")
	}
	if o.MaxReplyBytes < leastReply {
		return o, fmt.Errorf("--max-reply-bytes must be at least %d", leastReply)
	}
	for _, path := range v.list("init-page", ";") {
		source, err := files.ReadText(path)
		if err != nil {
			return o, fmt.Errorf("--init-page cannot be read: %w", err)
		}
		o.InitPages = append(o.InitPages, string(source))
	}
	dir, err := filepath.Abs(cmp.Or(v.text("output-dir"), filepath.Join(home, "output")))
	o.Output = files.Output{Dir: dir, MaxBytes: int64(v.number("output-max-size"))}
	return o, err
}

// resolved lays the settings out as the config file does, with those that it lacks under their flags' names.
func (v *values) resolved(launching bool) map[string]any {
	root := map[string]any{}
	for _, s := range settings {
		var value any = v.text(s.name)
		switch s.fallback.(type) {
		case bool:
			value = v.on(s.name) != strings.HasPrefix(s.key, "!")
		case int:
			value = v.number(s.name)
		case []string:
			value = append([]string{}, v.list(s.name, map[bool]string{true: ","}[s.name == "caps"])...)
		}
		if !s.appliesTo(launching) || value == "" || value == -1 || s.secret && !v.given(s.name) {
			continue
		}
		if s.secret {
			value = "(hidden)"
		}
		if s.name == "block-service-workers" { // It had no key when it was first released.
			root[s.name] = value
		}
		object, path := root, strings.Split(cmp.Or(strings.TrimPrefix(s.key, "!"), s.name), ".")
		for _, part := range path[:len(path)-1] {
			if object[part] == nil {
				object[part] = map[string]any{}
			}
			object = object[part].(map[string]any)
		}
		object[path[len(path)-1]] = value
	}
	return root
}

func (v *values) httpOptions() (server.HTTPOptions, error) {
	o := server.HTTPOptions{
		Enabled: v.number("port") >= 0, Host: v.text("host"), Port: v.number("port"),
		AllowedHosts: v.list("allowed-hosts", ", "), Token: v.text("token"),
		Shared: v.on("shared-browser-context"), PingTimeout: v.duration("ping-timeout-ms"), SessionTimeout: v.duration("session-timeout-ms"),
	}
	for _, name := range []string{"host", "allowed-hosts", "shared-browser-context"} {
		if !o.Enabled && v.given(name) {
			return o, fmt.Errorf("--%s is for the HTTP server; add --port", name)
		}
	}
	if o.Enabled && !browser.IsLoopback(o.Host) && o.Token == "" {
		return o, fmt.Errorf("--host %q can be reached from other machines, so it needs --token (or MCP_EXTENSION_TOKEN)", o.Host)
	}
	return o, nil
}

var sizePattern = regexp.MustCompile(`(?i)^\s*([1-9]\d{0,3})\s*[x,×]\s*([1-9]\d{0,3})\s*$`)

func (v *values) sessionOptions(launching bool) (o session.Options, err error) {
	o = session.Options{
		Page: engine.Options{
			ActionTimeout: cmp.Or(v.duration("timeout-action"), time.Hour), NavigationTimeout: cmp.Or(v.duration("timeout-navigation"), time.Hour),
			SettleTimeout: v.duration("timeout-settle"), TestIDAttribute: v.text("test-id-attribute"),
			BlockServiceWorkers: v.on("block-service-workers"),
		},
		IdleTimeout: v.duration("idle-timeout"), Label: v.text("session-name"), Color: v.text("session-color"), Group: !v.on("no-tab-group"),
		ProfileName: v.text("profile-dir-name"), AllowFiles: v.on("allow-unrestricted-file-access"),
		Secrets: v.secrets, RedactParams: v.list("redact-url-params", ", "),
	}
	if err := v.usePersona(&o, launching); err != nil {
		return o, err
	}
	for _, path := range v.list("init-script", ";") {
		source, err := files.ReadText(path)
		if err != nil {
			return o, fmt.Errorf("--init-script cannot be read: %w", err)
		}
		o.Page.InitScripts = append(o.Page.InitScripts, string(source))
	}
	if path := v.text("secrets"); path != "" {
		if err := v.readSecrets(path); err != nil {
			return o, fmt.Errorf("--secrets cannot be used: %w", err)
		}
	} else if len(o.Secrets) == 0 {
		o.Secrets = nil // An empty map means an empty file, which the agent is told of.
	}
	o.Limits, err = consent.NewLimits(v.list("allowed-origins", ";,"), v.list("blocked-origins", ";,"))
	return o, err
}
