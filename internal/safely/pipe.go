package safely

import (
	"cmp"
	"io"
)

// Pipe has read take what write makes, as it is made. A failure of either ends both.
func Pipe(write func(io.Writer) error, read func(io.Reader) error) error {
	source, sink := io.Pipe()
	defer sink.CloseWithError(io.ErrClosedPipe) // in case of a panic
	taken := make(chan error, 1)
	go func() {
		err := Call(func() error { return read(source) })
		source.CloseWithError(err)
		taken <- err
	}()
	err := write(sink)
	sink.CloseWithError(err)
	return cmp.Or(err, <-taken)
}
