package reference

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpextension/mcp-extension/relay/config"
)

const flagsIntroduction = "\nFlags beat the environment, which beats the file given with `--config`.\n\n" +
	"- A variable's name takes the prefix `MCP_EXTENSION_` or `PLAYWRIGHT_MCP_`; the first wins.\n" +
	"- Where a `--no-` flag has two variables, the one without `NO_` means the opposite.\n" +
	"- A dot in a config key stands for a nested object.\n" +
	"- A flag marked … takes a list, and may be repeated.\n"

func flagRow(s config.Description) string {
	usage, meaning, fallback, key := "--"+s.Name, prose(s.Help), "", ""
	switch s.Default.(type) {
	case int:
		usage += " N"
	case string:
		usage += " VALUE"
	case []string:
		usage += " VALUE…"
	}
	if len(s.Choices) > 0 {
		meaning += ": " + code(s.Choices...)
	}
	if text := fmt.Sprint(s.Default); text != "" && text != "false" && text != "-1" && text != "[]" {
		fallback = code(text)
	}
	if name, opposite := strings.CutPrefix(s.Key, "!"); opposite {
		key = code(name + ": false")
	} else if name != "" {
		key = code(name)
	}
	if s.Refused {
		return row(code("--"+s.Name), meaning, code(s.Variables...), key)
	}
	return row(code(usage), meaning, fallback, code(s.Variables...), key)
}

func TestFlags(t *testing.T) {
	var anywhere, relay, launch, refused strings.Builder
	for _, s := range config.Describe() {
		section := &anywhere
		switch {
		case s.RelayOnly:
			section = &relay
		case s.LaunchOnly:
			section = &launch
		case s.Refused:
			section = &refused
		}
		section.WriteString(flagRow(s))
	}
	columns := header("Flag", "Meaning", "Default", "Variable", "Config key")
	checkDoc(t, "flags.md", "# Flags\n\n"+notice+flagsIntroduction+
		"\n## With any browser\n\n"+columns+anywhere.String()+
		"\n## Only with a browser that is running already\n\n"+columns+relay.String()+
		"\n## Only with `mcp-extension launch`\n\n"+columns+launch.String()+
		"\n## Refused\n\nThese flags of Playwright MCP stop the relay with the reason.\n\n"+
		header("Flag", "Reason", "Variable", "Config key")+refused.String())
}
