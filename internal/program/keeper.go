package program

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

// stopLimit is how long a program gets to write its profile and go.
const stopLimit = 5 * time.Second

// Keep is the keeper's whole life. It reads a Command from leash, and runs it until either ends.
func Keep(leash io.Reader) error {
	var command Command
	if err := json.NewDecoder(leash).Decode(&command); err != nil {
		return err
	}
	defer remove(command.Remove)
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		_, _ = io.Copy(io.Discard, leash)
		stop <- syscall.SIGHUP
	}()

	child := exec.Command(command.Path, command.Args...) //nolint:noctx // It is ended below, with its children.
	child.Env, child.Stdout, child.Stderr = append(os.Environ(), command.Env...), os.Stdout, os.Stderr
	child.SysProcAttr = endingWithKeeper(ownGroup())
	if err := child.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = child.Wait() // The program has said what there is to say.
	}()
	select {
	case <-exited:
	case <-stop:
		signalGroup(child.Process, syscall.SIGTERM)
		select {
		case <-exited:
		case <-time.After(stopLimit):
		}
	}
	signalGroup(child.Process, syscall.SIGKILL)
	<-exited
	return nil
}

// remove tries more than once, because a process that has just been killed may still finish a write.
func remove(paths []string) {
	const attempts, pause = 20, 50 * time.Millisecond
	for _, path := range paths {
		for attempt := 1; os.RemoveAll(path) != nil && attempt < attempts; attempt++ {
			time.Sleep(pause)
		}
	}
}
