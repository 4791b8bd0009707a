package vp8

import "slices"

// bits is the arithmetic coder of section 7.
type bits struct {
	out     []byte
	span    uint32
	bottom  uint32
	pending int // shifts until the next byte is due
}

func newBits() *bits { return &bits{span: 255, pending: 24} }

// put writes a bit that has a chance of prob/256 of being false, and returns it.
func (b *bits) put(prob uint8, bit bool) bool {
	if split := 1 + (b.span-1)*uint32(prob)>>8; bit {
		b.bottom, b.span = b.bottom+split, b.span-split
	} else {
		b.span = split
	}
	for ; b.span < 128; b.span <<= 1 {
		if b.bottom&(1<<31) != 0 {
			b.carry()
		}
		b.bottom <<= 1
		if b.pending--; b.pending == 0 {
			b.out, b.bottom, b.pending = append(b.out, byte(b.bottom>>24)), b.bottom&(1<<24-1), 8
		}
	}
	return bit
}

func (b *bits) carry() {
	for i := range slices.Backward(b.out) {
		if b.out[i]++; b.out[i] != 0 {
			return
		}
	}
}

// literal writes a number in so many bits.
func (b *bits) literal(width, value int) {
	for i := width - 1; i >= 0; i-- {
		b.put(128, value>>i&1 == 1)
	}
}

func (b *bits) finish() []byte {
	b.literal(32, 0) // This pushes out all that is pending.
	return b.out
}

// The kinds of block.
const (
	lumaKind     = 0 // without its average
	averagesKind = 1 // of a macroblock's 16 luma blocks
	chromaKind   = 2
)

// tokens writes a block's coefficients (section 13), and reports whether it has any. context counts its neighbours that do.
func (b *bits) tokens(kind, context int, levels *block) bool {
	first, end := 0, len(levels)
	if kind == lumaKind {
		first = 1
	}
	for end > first && levels[zigzag[end-1]] == 0 {
		end--
	}
	afterZero := false
	for i := first; i < len(levels); i++ {
		probs := &tokenProbs[(kind*bandsPerKind+bands[i])*contextsPerBand+context]
		if !afterZero && !b.put(probs[0], i < end) {
			break
		}
		level := levels[zigzag[i]]
		size := max(level, -level)
		if afterZero = !b.put(probs[1], size > 0); !afterZero {
			b.size(probs, size)
			b.put(128, level < 0)
		}
		context = int(min(size, 2))
	}
	return end > first
}

// size walks the rest of the tree of tokens, for a coefficient that is not zero.
func (b *bits) size(probs *[11]uint8, size int32) {
	if !b.put(probs[2], size > 1) {
		return
	}
	if !b.put(probs[3], size > 4) {
		if b.put(probs[4], size > 2) {
			b.put(probs[5], size > 3)
		}
		return
	}
	n := len(categories) - 1
	for size < categories[n].start {
		n--
	}
	switch {
	case !b.put(probs[6], n > 1):
		b.put(probs[7], n == 1)
	case !b.put(probs[8], n > 3):
		b.put(probs[9], n == 3)
	default:
		b.put(probs[10], n == 5)
	}
	category := categories[n]
	for i, prob := range category.probs {
		b.put(prob, (size-category.start)>>(len(category.probs)-1-i)&1 == 1)
	}
}
