package video

import (
	"errors"
	"image"
	"testing"
	"time"

	"github.com/mcpextension/mcp-extension/internal/spool"
	"github.com/mcpextension/mcp-extension/internal/webm"
)

func TestALongVideoGoesToDiskAndEndsAtTheLimit(t *testing.T) {
	clusters, err := spool.New()
	if err != nil {
		t.Fatal(err)
	}
	defer clusters.Discard()
	r := newReel(&webm.Movie{Size: image.Pt(32, 32), Interval: time.Second, Clusters: clusters})
	for at := time.Duration(0); at < 2*maxLength; at += time.Minute {
		r.add(shot{at: at})
	}
	movie, early := r.finish()
	if !errors.Is(early, errFull) || movie.Length() != maxLength+time.Second || clusters.Size() == 0 {
		t.Errorf("%v long, with %d bytes on disk: %v", movie.Length(), clusters.Size(), early)
	}
}
