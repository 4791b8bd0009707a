package config

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/mcpextension/mcp-extension/relay/files"
)

// The dotenv libraries expand $ and drop backslashes, which changes passwords, and their errors quote the file.
var (
	secretLine = regexp.MustCompile(`\A[\t\pZ]*(?:(?:export[\t ]+)?(?P<name>[\pL\pN_][\pL\pN_. -]*?)[\t\pZ]*[=:](?:` +
		`[\t\pZ]*"(?P<double>(?s:\\.|[^"\\])*|[^"\n]*)"(?:#.*)?` + // The second form ends in a backslash.
		`|[\t\pZ]*'(?P<single>[^']*|(?:\\'|[^'])*)'(?:#.*)?` +
		`|(?P<bare>|[\t\pZ]*[^'"\t\pZ\n].*?)` +
		`))?(?:[\t\pZ]+#.*|[\t\pZ]*)(?:\n|\z)`)
	commentLine = regexp.MustCompile(`\A[\t\pZ]*#.*\n?`)

	// Any other backslash is itself.
	doubleQuoted = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, `$`, `\n`, "\n", `\r`, "\r")
)

// readSecrets adds the entries of a dotenv file. Its messages give lines, and never values.
func (v *values) readSecrets(path string) error {
	content, err := files.ReadText(path)
	if err != nil {
		return err
	}
	lines := map[string]int{}
	for text, line := string(content), 1; text != ""; {
		entry, name, value, unescaped := nextSecret(text)
		if entry == "" {
			return fmt.Errorf("%s, line %d: expected NAME=value, with any quotes closed", path, line)
		}
		if unescaped {
			v.warn(`%s, line %d: in double quotes, \n and \r are line breaks and \\ is one backslash; single quotes keep them`, path, line)
		}
		if earlier := lines[name]; earlier > 0 {
			v.warn("%s, line %d: this replaces the secret of the same name on line %d", path, line, earlier)
		}
		if name != "" {
			v.secrets[name] = value
			lines[name] = line
		}
		text, line = text[len(entry):], line+strings.Count(entry, "\n")
	}
	if len(lines) == 0 {
		v.warn("%s holds no secrets, so a name will be typed as it is; add lines of the form NAME=value", path)
	}
	return nil
}

// nextSecret reads the entry, blank line or comment with which text starts. entry is empty if it is none of those.
func nextSecret(text string) (entry, name, value string, unescaped bool) {
	if comment := commentLine.FindString(text); comment != "" {
		return comment, "", "", false
	}
	match := secretLine.FindStringSubmatch(text)
	if match == nil {
		return "", "", "", false
	}
	part := func(name string) string { return match[secretLine.SubexpIndex(name)] }
	double := part("double")
	unescaped = strings.Contains(double, `\n`) || strings.Contains(double, `\r`) || strings.Contains(double, `\\`)
	return match[0], part("name"), doubleQuoted.Replace(double) + part("single") + strings.TrimSpace(part("bare")), unescaped
}
