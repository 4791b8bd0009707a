package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// fold gives one spelling to all the names that some file system takes for the same.
func fold(path string) string { return cases.Fold().String(norm.NFC.String(filepath.ToSlash(path))) }

// mayContain is contains for a folder that is to be kept out of. It asks the file system which folders are the same,
// since that may ignore case. For a part of folder that does not exist yet, it assumes that it does.
func mayContain(stat func(string) (fs.FileInfo, error), folder, path string) bool {
	if folder == "" {
		return false
	}
	existing := folder
	info, err := stat(existing)
	for ; err != nil; info, err = stat(existing) {
		if filepath.Dir(existing) == existing {
			return false
		}
		existing = filepath.Dir(existing)
	}
	below := func(top, path string) string {
		relative, _ := filepath.Rel(top, path) // top is one of its ancestors.
		return fold(relative) + "/"
	}
	for top := path; ; top = filepath.Dir(top) {
		if other, err := stat(top); err == nil && os.SameFile(info, other) {
			return existing == folder || strings.HasPrefix(below(top, path), below(existing, folder))
		}
		if filepath.Dir(top) == top {
			return false
		}
	}
}
