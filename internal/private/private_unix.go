//go:build !windows

package private

import "os"

func restrict(path string) error { return os.Chmod(path, 0o700) }
