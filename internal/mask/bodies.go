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

// Passwords masks the values in a request's body that are named as passwords are.
func Passwords(body []byte, known map[string]bool) []byte {
	for _, pattern := range namedValues {
		var masked bytes.Buffer
		kept := 0
		for _, at := range pattern.FindAllSubmatchIndex(body, -1) {
			name, _ := url.QueryUnescape(string(body[at[2]:at[3]]))
			if known[name] || passwordName.MatchString(name) {
				masked.Write(body[kept:at[4]])
				masked.WriteString("<password>")
				kept = at[5]
			}
		}
		if kept > 0 {
			body = append(masked.Bytes(), body[kept:]...)
		}
	}
	return body
}
