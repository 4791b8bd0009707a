// Package spool keeps a recording on disk while it grows, so that it takes no memory.
package spool

import (
	"fmt"
	"io"
	"os"
)

// File is an owner-only temporary file that is written once, and can then be read any number of times.
type File struct {
	file  *os.File
	size  int64
	named bool
}

// New returns an empty file. Where the system allows that, it has no name, so that a killed relay leaves nothing behind.
func New() (*File, error) {
	file, err := os.CreateTemp("", "mcp-extension-recording-")
	if err != nil {
		return nil, fmt.Errorf("a recording needs a temporary file: %w", err)
	}
	return &File{file: file, named: os.Remove(file.Name()) != nil}, nil
}

func (f *File) Write(data []byte) (int, error) {
	n, err := f.file.WriteAt(data, f.size)
	if err == nil { // What a full disk took of a piece is not counted, so the file ends with a whole one.
		f.size += int64(n)
	}
	return n, err
}

// Size is how much has been written.
func (f *File) Size() int64 { return f.size }

// Content reads all that has been written.
func (f *File) Content() io.Reader { return io.NewSectionReader(f.file, 0, f.size) }

// Discard frees the file.
func (f *File) Discard() {
	if _ = f.file.Close(); f.named {
		_ = os.Remove(f.file.Name())
	}
}
