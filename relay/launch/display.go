package launch

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/program"
	"github.com/mcpextension/mcp-extension/relay/files"
)

const (
	displayServer             = "Xvfb"
	screenWidth, screenHeight = 1920, 1080
)

// startDisplay runs an X server that nobody sees, and returns the environment that leads to it. Its pointer rests in the middle.
func startDisplay(ctx context.Context, b *owned, dirs folders) ([]string, error) {
	authority := filepath.Join(dirs.home, "Xauthority")
	if err := files.Replace(authority, bytes.NewReader(newAuthority()), 0o600); err != nil {
		return nil, err
	}
	screen := fmt.Sprintf("%dx%dx24", screenWidth, screenHeight)
	told, stdout := io.Pipe()
	defer told.Close()
	p, err := b.run(program.Command{
		Path: displayServer, Stdout: stdout, Remove: append([]string{authority}, dirs.temporary...),
		Args: []string{"-displayfd", "1", "-auth", authority, "-nolisten", "tcp", "-screen", "0", screen},
	})
	if err != nil {
		return nil, err
	}
	number := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(told).ReadString('\n') // It fails only after this function has returned.
		number <- strings.TrimSpace(line)
	}()
	select {
	case n := <-number:
		return []string{"DISPLAY=:" + n, "XAUTHORITY=" + authority}, nil
	case <-p.Exited():
		return nil, fmt.Errorf("%s exited at once. It said: %s", displayServer, p.Said())
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// newAuthority returns an Xauthority file with a new secret for any display. Without one, every account could watch and type.
func newAuthority() []byte {
	const anyFamily = 0xffff
	entry := binary.BigEndian.AppendUint16(nil, anyFamily)
	for _, field := range []string{"", "", "MIT-MAGIC-COOKIE-1", rand.Text()[:16]} {
		entry = append(binary.BigEndian.AppendUint16(entry, uint16(len(field))), field...) //nolint:gosec // They are short.
	}
	return entry
}
