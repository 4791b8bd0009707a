// Package private keeps other accounts out of a folder.
package private

import "os"

// Folder makes a folder if need be, and leaves it to its owner alone.
func Folder(path string) error {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	return restrict(path)
}
