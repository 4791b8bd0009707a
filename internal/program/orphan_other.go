//go:build !linux

package program

import "syscall"

// endingWithKeeper can do nothing here.
func endingWithKeeper(attributes *syscall.SysProcAttr) *syscall.SysProcAttr { return attributes }
