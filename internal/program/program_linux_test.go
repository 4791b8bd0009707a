package program

import (
	"fmt"
	"io"
	"os"
	"syscall"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] == Subcommand {
		_ = Keep(os.Stdin)
		return
	}
	m.Run()
}

func TestAKilledKeeperLeavesNothing(t *testing.T) {
	folder := t.TempDir()
	output, written, _ := os.Pipe()
	p, err := Start(Command{Path: "sh", Args: []string{"-c", "echo $PPID; exec sleep 60"}, Remove: []string{folder}, Stdout: written})
	var keeper int
	if _, unread := fmt.Fscan(output, &keeper); err != nil || unread != nil {
		t.Fatal(err, unread)
	}
	written.Close()
	syscall.Kill(keeper, syscall.SIGKILL)
	<-p.Exited()
	_ = output.SetReadDeadline(time.Now().Add(20 * time.Second))
	if _, err := io.ReadAll(output); err != nil {
		t.Error("the program lives on:", err)
	}
	if _, err := os.Stat(folder); err == nil {
		t.Error("its folder is left")
	}
}
