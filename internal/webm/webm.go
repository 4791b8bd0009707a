// Package webm puts VP8 frames into a WebM file, with the duration, the index and the chapters that players look for.
package webm

import (
	"bytes"
	"encoding/binary"
	"image"
	"io"
	"math"
	"slices"
	"time"

	"github.com/mcpextension/mcp-extension/internal/spool"
)

// The ids of the elements, from RFC 8794 and RFC 9559.
const (
	idEBML, idDocType, idDocTypeVersion, idDocTypeReadVersion = 0x1a45dfa3, 0x4282, 0x4287, 0x4285

	idSegment, idInfo, idTimestampScale, idDuration, idMuxingApp, idWritingApp = 0x18538067, 0x1549a966, 0x2ad7b1, 0x4489, 0x4d80, 0x5741

	idTracks, idTrackEntry, idTrackNumber, idTrackUID, idTrackType, idCodecID = 0x1654ae6b, 0xae, 0xd7, 0x73c5, 0x83, 0x86
	idDefaultDuration, idVideo, idPixelWidth, idPixelHeight                   = 0x23e383, 0xe0, 0xb0, 0xba

	idChapters, idEditionEntry, idChapterAtom, idChapterUID          = 0x1043a770, 0x45b9, 0xb6, 0x73c4
	idChapterTimeStart, idChapterDisplay, idChapString               = 0x91, 0x80, 0x85
	idCues, idCuePoint, idCueTime, idCueTrackPositions, idCueTrack   = 0x1c53bb6b, 0xbb, 0xb3, 0xb7, 0xf7
	idCueClusterPosition, idCluster, idTimestamp, idSimpleBlock      = 0xf1, 0x1f43b675, 0xe7, 0xa3
	onlyTrack, videoTrack, keyFlag, trackInABlock, eightByteSizeMark = 1, 1, 0x80, 0x80 | onlyTrack, 1 << 56
)

// A cluster starts with a key frame, and is held in memory until the next.
const (
	clusterTime  = 10 * time.Second
	clusterBytes = 4 << 20
)

// Chapter is a named place in a video.
type Chapter struct {
	At    time.Duration
	Title string
}

// Movie is a video that is being made.
type Movie struct {
	Size     image.Point
	Interval time.Duration // the shortest between two frames
	Chapters []Chapter
	Clusters *spool.File

	index  []cue
	blocks []byte // of the last cluster
	length time.Duration
}

// cue is a cluster's time, and its place among the clusters.
type cue struct {
	at     time.Duration
	offset int64
}

// NeedsKey reports whether a frame at a time must be a key frame.
func (m *Movie) NeedsKey(at time.Duration) bool {
	return len(m.blocks) == 0 || len(m.blocks) > clusterBytes || at-m.index[len(m.index)-1].at >= clusterTime
}

// Add appends a frame that was encoded as NeedsKey said.
func (m *Movie) Add(at time.Duration, frame []byte) error {
	var flags byte
	if m.NeedsKey(at) {
		if _, err := m.Clusters.Write(m.lastCluster()); err != nil {
			return err
		}
		m.index, m.blocks, flags = append(m.index, cue{at, m.Clusters.Size()}), nil, keyFlag
	}
	late := at.Milliseconds() - m.index[len(m.index)-1].at.Milliseconds()
	m.blocks = append(m.blocks, element(idSimpleBlock, []byte{trackInABlock, byte(late >> 8), byte(late), flags}, frame)...)
	m.length = at + m.Interval
	return nil
}

// Length is how long the video plays.
func (m *Movie) Length() time.Duration { return m.length }

func (m *Movie) lastCluster() []byte {
	if len(m.blocks) == 0 {
		return nil
	}
	return element(idCluster, number(idTimestamp, m.index[len(m.index)-1].at.Milliseconds()), m.blocks)
}

// Content reads the whole file.
func (m *Movie) Content() io.Reader {
	about, last := slices.Concat(m.info(), m.tracks(), m.chapters()), m.lastCluster()
	// Every number takes eight bytes, so the index is as long whatever it says.
	about = append(about, m.cues(int64(len(about)+len(m.cues(0))))...)
	start := slices.Concat(
		element(idEBML, element(idDocType, []byte("webm")), number(idDocTypeVersion, 2), number(idDocTypeReadVersion, 2)),
		head(idSegment, int64(len(about)+len(last))+m.Clusters.Size()), about)
	return io.MultiReader(bytes.NewReader(start), m.Clusters.Content(), bytes.NewReader(last))
}

func (m *Movie) info() []byte {
	program := []byte("mcp-extension")
	return element(idInfo, number(idTimestampScale, int64(time.Millisecond)), element(idMuxingApp, program), element(idWritingApp, program),
		element(idDuration, binary.BigEndian.AppendUint64(nil, math.Float64bits(float64(m.length.Milliseconds())))))
}

func (m *Movie) tracks() []byte {
	return element(idTracks, element(idTrackEntry,
		number(idTrackNumber, onlyTrack), number(idTrackUID, onlyTrack), number(idTrackType, videoTrack),
		element(idCodecID, []byte("V_VP8")), number(idDefaultDuration, int64(m.Interval)),
		element(idVideo, number(idPixelWidth, int64(m.Size.X)), number(idPixelHeight, int64(m.Size.Y)))))
}

func (m *Movie) chapters() []byte {
	if len(m.Chapters) == 0 {
		return nil
	}
	var atoms [][]byte
	for i, c := range m.Chapters {
		atoms = append(atoms, element(idChapterAtom, number(idChapterUID, int64(i+1)), number(idChapterTimeStart, int64(c.At)),
			element(idChapterDisplay, element(idChapString, []byte(c.Title)))))
	}
	return element(idChapters, element(idEditionEntry, atoms...))
}

func (m *Movie) cues(firstCluster int64) []byte {
	var points [][]byte
	for _, c := range m.index {
		points = append(points, element(idCuePoint, number(idCueTime, c.at.Milliseconds()),
			element(idCueTrackPositions, number(idCueTrack, onlyTrack), number(idCueClusterPosition, firstCluster+c.offset))))
	}
	return element(idCues, points...)
}

func head(id uint32, size int64) []byte {
	return binary.BigEndian.AppendUint64(bytes.TrimLeft(binary.BigEndian.AppendUint32(nil, id), "\x00"), uint64(size|eightByteSizeMark))
}

func element(id uint32, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return append(head(id, int64(len(body))), body...)
}

func number(id uint32, n int64) []byte {
	return element(id, binary.BigEndian.AppendUint64(nil, uint64(n)))
}
