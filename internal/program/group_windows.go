package program

import (
	"os"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// signalGroup can only kill here, and only the leader.
func signalGroup(leader *os.Process, _ syscall.Signal) { _ = leader.Kill() }
