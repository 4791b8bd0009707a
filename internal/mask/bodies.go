package mask

import (
	"bytes"
	"net/url"
	"regexp"
)

var (
	// A name that goes on, as passwordPolicy does, is about a password and holds none.
	passwordName = regexp.MustCompile(`(?i)(pass(word|wd|phrase|code)|pwd|(^|[\[.])pass)[_-]?(\d|confirm(ation)?|again|repeat|new|old)?\]?$`)
	// Each has a name and then a value: in a form's encoding, in JSON, and in a multipart body.
	namedValues = []*regexp.Regexp{
		regexp.MustCompile(`(?:^|&)([\w%.\[\]$:-]+)=([^&\s]+)`),
		regexp.MustCompile(`"([^"\\]+)"\s*:\s*"((?:[^"\\]|\\.)+)"`),
		regexp.MustCompile(`; name="([^"]+)"\r\n\r\n([^\r]+)`),
	}
)

const hiddenPassword = "<password>"

// Passwords masks the values in a request's body that are named as passwords are.
func Passwords(body []byte, known map[string]bool) []byte {
	for _, pattern := range namedValues {
		body = replaceValues(body, pattern, func(name string, value []byte) []byte {
			if known[name] || passwordName.MatchString(name) {
				return []byte(hiddenPassword)
			}
			return value
		})
	}
	return body
}

// PasswordsInStart is Passwords for a text that may have been cut short, in the middle of a value.
func PasswordsInStart(text string, known map[string]bool) string {
	return string(bytes.TrimSuffix(Passwords([]byte(text+`"`), known), []byte(`"`)))
}

// KeepPasswords undoes Passwords in a body that has been edited since. A value goes back only under its own name.
func KeepPasswords(edited, original []byte) []byte {
	for _, pattern := range namedValues {
		values := map[string][]byte{}
		replaceValues(original, pattern, func(name string, value []byte) []byte { values[name] = value; return value })
		edited = replaceValues(edited, pattern, func(name string, value []byte) []byte {
			if text, _ := url.QueryUnescape(string(value)); text == hiddenPassword && values[name] != nil {
				return values[name]
			}
			return value
		})
	}
	return edited
}

func replaceValues(body []byte, pattern *regexp.Regexp, replace func(name string, value []byte) []byte) []byte {
	var changed bytes.Buffer
	kept := 0
	for _, at := range pattern.FindAllSubmatchIndex(body, -1) {
		name, _ := url.QueryUnescape(string(body[at[2]:at[3]]))
		if value := replace(name, body[at[4]:at[5]]); !bytes.Equal(value, body[at[4]:at[5]]) {
			changed.Write(body[kept:at[4]])
			changed.Write(value)
			kept = at[5]
		}
	}
	if kept == 0 {
		return body
	}
	return append(changed.Bytes(), body[kept:]...)
}
