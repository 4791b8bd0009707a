// Package vp8 encodes video as RFC 6386 describes, with no cgo and no ffmpeg.
//
// It uses only as much of the format as pictures of a screen need: a macroblock is either carried over from
// the last frame, or coded afresh as its difference from the average of its neighbours.
package vp8

import (
	"bytes"
	"encoding/binary"
	"image"
	"slices"
)

// side is that of a macroblock, in pixels.
const side = 16

// Even odds would waste a bit on most macroblocks, which are carried over and have no coefficients.
const freshProb, codedProb = 32, 48

// Encoder makes the frames of one video.
type Encoder struct {
	size          image.Point
	columns, rows int
	source, last  picture // this frame as it was given, and the one before
	decoded       picture // as a decoder has it
}

// NewEncoder takes the size of every frame, of up to 16,383 pixels a side.
func NewEncoder(size image.Point) *Encoder {
	e := &Encoder{size: size, columns: (size.X + side - 1) / side, rows: (size.Y + side - 1) / side}
	e.source, e.last, e.decoded = newPicture(e.columns, e.rows), newPicture(e.columns, e.rows), newPicture(e.columns, e.rows)
	return e
}

// Encode returns the next frame. A key frame needs no earlier one; the first must be one.
func (e *Encoder) Encode(from *image.RGBA, key bool) []byte {
	e.source, e.last = e.last, e.source
	e.source.fill(from)
	modes, coefficients := header(key), newBits()
	above := make([]neighbour, e.columns)
	for y := range e.rows {
		var left, corner neighbour
		for x := range e.columns {
			at, next := image.Pt(x, y), neighbour{}
			if next.carried = !key && e.source.same(e.last, at); next.carried {
				modes.put(codedProb, true)
				modes.put(freshProb, true)
				modes.put(255, false) // From the last frame, and with no motion.
				modes.put(stillProbs[2*count(above[x].carried, left.carried)+count(corner.carried)], false)
			} else {
				levels := e.code(at)
				if !modes.put(codedProb, levels == macroblock{}) {
					next.edges = levels.write(coefficients, above[x].edges, left.edges)
				}
				averageMode(modes, key)
			}
			corner, above[x], left = above[x], next, next
		}
	}
	first := modes.finish()
	return slices.Concat(e.tag(key, len(first)), first, coefficients.finish())
}

// neighbour is what the coding of a macroblock needs to know of those before it.
type neighbour struct {
	carried bool
	edges   edges
}

func count(flags ...bool) (n int) {
	for _, set := range flags {
		if set {
			n++
		}
	}
	return n
}

// tag is the uncompressed start of a frame (section 9.1).
func (e *Encoder) tag(key bool, firstPartition int) []byte {
	const shown = 1 << 4
	tag := binary.LittleEndian.AppendUint32(nil, uint32(firstPartition<<5|shown|count(!key)))[:3]
	if key {
		tag = binary.LittleEndian.AppendUint32(append(tag, 0x9d, 0x01, 0x2a), uint32(e.size.Y<<16|e.size.X))
	}
	return tag
}

// header turns off all that can be, and leaves every probability as it is (section 19.2).
func header(key bool) *bits {
	b := newBits()
	if key {
		b.literal(2, 0) // colour space and clamping
	}
	b.literal(14, 0) // no segments, no loop filter, one partition
	b.literal(7, quantizer)
	b.literal(5, 0) // the same for every kind of block
	if key {
		b.literal(1, 1) // keep the probabilities
	} else {
		b.literal(8, 0)    // leave the golden and alternate frames alone
		b.literal(2, 0b11) // keep the probabilities, and this frame for the next
	}
	for _, row := range tokenUpdateProbs {
		for _, prob := range row {
			b.put(prob, false)
		}
	}
	b.literal(1, 1) // macroblocks say whether they have coefficients
	b.literal(8, codedProb)
	if !key {
		b.literal(8, freshProb)
		b.literal(16, 0xffff) // the odds of the last frame, and of the golden one
		b.literal(2, 0)       // no new probabilities of modes
		for _, prob := range vectorUpdateProbs {
			b.put(prob, false)
		}
	}
	return b
}

// averageMode says that luma and chroma are predicted by DC_PRED (sections 11.2 and 16.1).
func averageMode(b *bits, key bool) {
	if key {
		b.put(145, true)
		b.put(156, false)
		b.put(163, false)
		b.put(142, false)
	} else {
		b.put(freshProb, false)
		b.put(112, false)
		b.put(162, false)
	}
}

// macroblock is the quantized coefficients of each plane's blocks. The fourth plane is one block, of the luma blocks' averages.
type macroblock [4][16]block

// code works out a macroblock's coefficients, and decodes them again.
func (e *Encoder) code(at image.Point) (levels macroblock) {
	for p, source := range e.source {
		across, predicted := source.side/4, e.decoded[p].predict(at)
		var room [16]block
		blocks := room[:across*across]
		for i := range blocks {
			for row := range 4 {
				for column, sample := range source.row(at, i/across*4+row)[i%across*4:][:4] {
					blocks[i][row*4+column] = int32(sample) - predicted
				}
			}
			blocks[i].dct()
		}
		var averages block
		if p == 0 {
			for i := range blocks {
				averages[i], blocks[i][0] = blocks[i][0], 0
			}
			averages.hadamard()
			averages.shrink(0, 1)
			levels[3][0] = averages.quantize(averagesSteps)
			averages.hadamard()
			averages.shrink(3, 3)
		}
		for i := range blocks {
			levels[p][i] = blocks[i].quantize(plainSteps)
			blocks[i][0] += averages[i]
			blocks[i].inverseDCT()
			for n, difference := range blocks[i] {
				e.decoded[p].row(at, i/across*4+n/4)[i%across*4+n%4] = uint8(min(max(predicted+difference, 0), 255))
			}
		}
	}
	return levels
}

// edges says, for each plane of a macroblock, which blocks along its bottom and its right have coefficients.
type edges struct{ bottom, right [4][4]bool }

func (m *macroblock) write(b *bits, above, left edges) edges {
	own := edges{bottom: above.bottom, right: left.right}
	order := [...]struct{ plane, kind, across int }{{3, averagesKind, 1}, {0, lumaKind, 4}, {1, chromaKind, 2}, {2, chromaKind, 2}}
	for _, part := range order {
		for i := range part.across * part.across {
			over, beside := &own.bottom[part.plane][i%part.across], &own.right[part.plane][i/part.across]
			*over = b.tokens(part.kind, count(*over, *beside), &m[part.plane][i])
			*beside = *over
		}
	}
	return own
}

// picture is the planes Y, Cb and Cr, in whole macroblocks.
type picture [3]plane

type plane struct {
	samples      []uint8
	stride, side int
}

func newPicture(columns, rows int) (p picture) {
	for i, side := range [...]int{side, side / 2, side / 2} {
		p[i] = plane{make([]uint8, columns*rows*side*side), columns * side, side}
	}
	return p
}

// row returns one row of a macroblock; -1 is the one above it.
func (p plane) row(at image.Point, n int) []uint8 {
	return p.samples[(at.Y*p.side+n)*p.stride+at.X*p.side:][:p.side]
}

// predict averages the samples just above and to the left of a macroblock (section 12.2).
func (p plane) predict(at image.Point) int32 {
	var sum, n int32
	for i := range p.side {
		if at.Y > 0 {
			sum, n = sum+int32(p.row(at, -1)[i]), n+1
		}
		if at.X > 0 {
			sum, n = sum+int32(p.row(at.Sub(image.Pt(1, 0)), i)[p.side-1]), n+1
		}
	}
	if n == 0 {
		return 128
	}
	return (sum + n/2) / n
}

func (p picture) same(other picture, at image.Point) bool {
	for i := range p {
		for n := range p[i].side {
			if !bytes.Equal(p[i].row(at, n), other[i].row(at, n)) {
				return false
			}
		}
	}
	return true
}

// fill converts to BT.601 with its studio range, which is what players take VP8 for. The last row and column are repeated to the edge.
func (p picture) fill(from *image.RGBA) {
	size, luma := from.Rect.Size(), p[0]
	for i := range p[1].samples {
		left, top := i%p[1].stride*2, i/p[1].stride*2
		var red, green, blue int
		for corner := range 4 {
			x, y := left+corner&1, top+corner>>1
			pixel := from.Pix[min(y, size.Y-1)*from.Stride+min(x, size.X-1)*4:][:3]
			r, g, b := int(pixel[0]), int(pixel[1]), int(pixel[2])
			luma.samples[y*luma.stride+x] = uint8((66*r+129*g+25*b+128)>>8 + 16)
			red, green, blue = red+r, green+g, blue+b
		}
		p[1].samples[i] = uint8((-38*red-74*green+112*blue+512)>>10 + 128)
		p[2].samples[i] = uint8((112*red-94*green-18*blue+512)>>10 + 128)
	}
}
