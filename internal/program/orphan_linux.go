package program

import (
	"runtime"
	"syscall"
)

// endingWithKeeper covers a keeper that is itself killed. The kernel watches the thread that starts the program, so that must last.
func endingWithKeeper(attributes *syscall.SysProcAttr) *syscall.SysProcAttr {
	runtime.LockOSThread()
	attributes.Pdeathsig = syscall.SIGTERM
	return attributes
}
