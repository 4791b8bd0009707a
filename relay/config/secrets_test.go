package config

import (
	"strings"
	"testing"
)

func TestASecretIsReadAsItWasWritten(t *testing.T) {
	sandbox(t, nil)
	for line, want := range map[string]string{
		`my-key="CORP\ada"`:       `CORP\ada`,
		`my-key=CORP\nancy`:       `CORP\nancy`,
		`my-key='CORP\nancy'`:     `CORP\nancy`,
		`my-key="C:\data\"`:       `C:\data\`,
		`my-key='C:\data\'`:       `C:\data\`,
		`my-key='it\'s'`:          `it\'s`,
		`my-key="a\"b\" #c\$d"`:   `a"b" #c$d`,
		`my-key="a"#comment`:      `a`,
		`my-key=a"b 'c=d:e#f # g`: `a"b 'c=d:e#f`,
		`my-key=#a`:               `#a`,
		`my-key= # none`:          ``,
		`my-key=""`:               ``,
		"\tmy-key:\u00a0a ":       `a`,
		"my-key=\"one\n# two\"":   "one\n# two",
	} {
		write(t, "s.env", "# First\n"+line+"\nLAST=\"z\"")
		c := mustLoad(t, "--secrets s.env")
		if got, found := c.Session.Secrets["my-key"]; !found || got != want || c.Session.Secrets["LAST"] != "z" || c.Warnings != nil {
			t.Errorf("%s: got %q and %q, want %q", line, c.Session.Secrets, c.Warnings, want)
		}
	}
}

func TestADoubtfulSecretsFileIsAWarning(t *testing.T) {
	sandbox(t, nil)
	for content, want := range map[string]string{
		"":                             "holds no secrets",
		"# A=hunter2\n":                "holds no secrets",
		"A='1\n2'\nB=\"hunter2\\now\"": "line 3: in double quotes",
		"A=hunter2\n\nA=hunter3":       "line 3: this replaces the secret of the same name on line 1",
	} {
		write(t, "s.env", content)
		if got := strings.Join(mustLoad(t, "--secrets s.env").Warnings, "\n"); !strings.Contains(got, want) || strings.Contains(got, "hunter") {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}
