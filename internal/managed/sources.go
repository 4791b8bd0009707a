package managed

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path"
	"runtime"

	"github.com/tailscale/hujson"
	"howett.net/plist"
)

// Vendor says where the browsers of one maker look for policies.
type Vendor struct {
	Folder string // on Linux, below /etc
	Domain string // on macOS
	Key    string // on Windows, below Software\Policies
}

// Read returns the policies that this machine sets for the present user.
func (v Vendor) Read() Policies {
	if runtime.GOOS == "windows" {
		return readRegistry(v.Key)
	}
	return v.readFiles(runtime.GOOS, os.DirFS("/"), os.Getenv("USER"))
}

// readFiles passes over a file that cannot be read, as the browser does. A later file wins.
func (v Vendor) readFiles(system string, root fs.FS, user string) Policies {
	names, _ := fs.Glob(root, path.Join("etc", v.Folder, "policies/managed/*"))
	toJSON := hujson.Standardize
	if system == "darwin" {
		const folder = "Library/Managed Preferences"
		names, toJSON = []string{path.Join(folder, v.Domain+".plist"), path.Join(folder, user, v.Domain+".plist")}, plistToJSON
	}
	all := Policies{}
	for _, name := range names {
		var some Policies
		content, _ := fs.ReadFile(root, name)
		if text, err := toJSON(content); err == nil && json.Unmarshal(text, &some) == nil {
			maps.Copy(all, some)
		}
	}
	return all
}

func plistToJSON(content []byte) ([]byte, error) {
	var value any
	if _, err := plist.Unmarshal(content, &value); err != nil {
		return nil, err
	}
	return json.Marshal(value)
}
