package config

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"github.com/mcpextension/mcp-extension/relay/files"
)

// dollar stands in for $ while the file is parsed: the library would expand it, and passwords often have one.
const dollar = "\ue000"

func readSecrets(path string, into map[string]string) error {
	text, err := files.ReadText(path)
	if err != nil {
		return err
	}
	text = bytes.ReplaceAll(text, []byte("$"), []byte(dollar))
	secrets, ok := parseSecrets(text)
	if !ok { // The library's message would quote the file.
		return fmt.Errorf("%s, line %d: expected NAME=value, with any quotes closed", path, firstBadLine(text))
	}
	for name, value := range secrets {
		into[name] = strings.ReplaceAll(value, dollar, "$")
	}
	return nil
}

func parseSecrets(text []byte) (map[string]string, bool) {
	secrets, err := godotenv.UnmarshalBytes(text)
	_, nameless := secrets[""]
	return secrets, err == nil && !nameless
}

// firstBadLine is the first line that cannot stand alone.
func firstBadLine(text []byte) int {
	lines := bytes.Split(text, []byte("\n"))
	return 1 + max(0, slices.IndexFunc(lines, func(line []byte) bool {
		_, ok := parseSecrets(line)
		return !ok
	}))
}
