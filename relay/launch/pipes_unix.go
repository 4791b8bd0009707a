//go:build !windows

package launch

import (
	"os"
	"os/exec"
)

// passPipes gives the browser its debugging pipes, as descriptors 3 and 4.
func passPipes(command *exec.Cmd, commands, replies *os.File) error {
	command.ExtraFiles = []*os.File{commands, replies}
	return nil
}
