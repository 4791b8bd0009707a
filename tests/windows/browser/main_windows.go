// Command browser stands in for Chrome on Windows. It says what it was given, and who may use its state folder.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/windows"
)

func main() {
	for _, arg := range os.Args {
		var commands, replies uintptr
		if _, err := fmt.Sscanf(arg, "--remote-debugging-io-pipes=%d,%d", &commands, &replies); err == nil {
			first, _ := bufio.NewReader(os.NewFile(commands, "commands")).ReadString(0)
			fmt.Fprintln(os.Stderr, "told to load the extension:", strings.Contains(first, "Extensions.loadUnpacked"))
		}
	}
	fmt.Fprintln(os.Stderr, "launched in:", os.Getenv("MCP_EXTENSION_LAUNCHED_IN"))
	access, err := windows.GetNamedSecurityInfo(os.Getenv("MCP_EXTENSION_HOME"), windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err == nil {
		fmt.Fprintln(os.Stderr, "access:", access)
	}
}
