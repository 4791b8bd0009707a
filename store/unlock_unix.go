//go:build !windows

package store

import (
	"os"
	"syscall"
)

// unlock frees a file that bbolt gave up on. Closing it is not enough, since the mapping left behind holds the lock too.
func unlock(file *os.File) { _ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN) }
