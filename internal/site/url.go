package site

import (
	"fmt"
	"net/url"
	"path"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// URL is the parts of a URL under the names that browsers give them.
type URL struct {
	Href     string  `json:"href"`
	Protocol string  `json:"protocol"`
	Host     string  `json:"host"`
	Hostname string  `json:"hostname"`
	Pathname string  `json:"pathname"`
	Search   string  `json:"search"`
	Hash     string  `json:"hash"`
	Origin   string  `json:"origin"`
	Basename *string `json:"basename,omitzero"` // of file: URLs, decoded
}

// ParseURL parses as `new URL(text, base)` does; base may be empty.
func ParseURL(text, base string) (URL, error) {
	u, err := whatwg.Parse(text)
	if base != "" {
		u, err = whatwg.ParseRef(base, text)
	}
	if err != nil {
		return URL{}, fmt.Errorf("%.200q is not a valid URL; it needs a scheme, as in https://example.com", text)
	}
	parts := URL{u.Href(false), u.Protocol(), u.Host(), u.Hostname(), u.Pathname(), u.Search(), u.Hash(), "null", nil}
	switch site := Of(parts.Href); {
	case u.Scheme() == "file":
		_, name := path.Split(parts.Pathname)
		if decoded, err := url.PathUnescape(name); err == nil {
			name = decoded
		}
		parts.Origin, parts.Basename = FileName, &name
	case u.IsSpecialScheme():
		parts.Origin = parts.Protocol + "//" + parts.Host
	case site.Owned():
		parts.Origin = site.String()
	}
	return parts, nil
}
