package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Home returns the state folder, without creating it.
func Home() (string, error) {
	if home := os.Getenv("MCP_EXTENSION_HOME"); home != "" {
		return filepath.Abs(home)
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for state (%w); set MCP_EXTENSION_HOME", err)
	}
	return filepath.Join(config, "mcp-extension"), nil
}

// Replace writes an owner-only file in one step, so that no reader sees half of it.
func Replace(path string, content io.Reader, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".partial-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = io.Copy(temp, content)
	if closeErr := temp.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Chmod(temp.Name(), mode)
	}
	if err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}

// MaxTextBytes bounds config, secrets, script and storage-state files.
const MaxTextBytes = 16 << 20

// ReadText reads a file as people save it: with or without a byte order mark, with any line ends.
func ReadText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(encoding.UTF8Validator)), MaxTextBytes+1))
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return nil, fmt.Errorf("%s, line %d: the text is not UTF-8; save the file in that encoding", path, 1+bytes.Count(text, []byte("\n")))
	}
	if len(text) > MaxTextBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MB", path, MaxTextBytes>>20)
	}
	return []byte(lineEnds.Replace(string(text))), err
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// DecodeText reads UTF-8, or what a byte order mark announces.
func DecodeText(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}
