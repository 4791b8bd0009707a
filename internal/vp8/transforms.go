package vp8

// block is 4×4 samples or coefficients, row by row.
type block [16]int32

type quad = [4]int32

func (b *block) rows(transform func(quad) quad) {
	for i := 0; i < len(b); i += 4 {
		*(*quad)(b[i:]) = transform(quad(b[i:]))
	}
}

func (b *block) columns(transform func(quad) quad) {
	for i := range 4 {
		q := transform(quad{b[i], b[i+4], b[i+8], b[i+12]})
		b[i], b[i+4], b[i+8], b[i+12] = q[0], q[1], q[2], q[3]
	}
}

// shrink divides by a power of two, after adding bias.
func (b *block) shrink(bias, shift int32) {
	for i := range b {
		b[i] = (b[i] + bias) >> shift
	}
}

// The inverse transforms must be those of section 14 to the bit, since later blocks are predicted from what a decoder makes
// of earlier ones. The forward ones need only be close to their transposes.

// timesCos and timesSin multiply by √2·cos(π/8) and √2·sin(π/8).
func timesCos(n int32) int32 { return n + n*20091>>16 }
func timesSin(n int32) int32 { return n * 35468 >> 16 }

func (b *block) dct() {
	pass := func(q quad) quad {
		outer, inner, wide, narrow := q[0]+q[3], q[1]+q[2], q[0]-q[3], q[1]-q[2]
		return quad{outer + inner, timesCos(wide) + timesSin(narrow), outer - inner, timesSin(wide) - timesCos(narrow)}
	}
	for i := range b {
		b[i] <<= 3 // It keeps the fractions between the passes.
	}
	b.rows(pass)
	b.columns(pass)
	b.shrink(8, 4)
}

func (b *block) inverseDCT() {
	pass := func(q quad) quad {
		sum, difference := q[0]+q[2], q[0]-q[2]
		narrow, wide := timesSin(q[1])-timesCos(q[3]), timesCos(q[1])+timesSin(q[3])
		return quad{sum + wide, difference + narrow, difference - narrow, sum - wide}
	}
	b.columns(pass)
	b.rows(pass)
	b.shrink(4, 3)
}

// hadamard is its own inverse, but for a factor of 16.
func (b *block) hadamard() {
	pass := func(q quad) quad {
		outer, inner, wide, narrow := q[0]+q[3], q[1]+q[2], q[0]-q[3], q[1]-q[2]
		return quad{outer + inner, wide + narrow, outer - inner, wide - narrow}
	}
	b.columns(pass)
	b.rows(pass)
}

// steps are a quantizer's, for the first coefficient and for the others.
type steps struct{ first, rest int32 }

// quantizer is an index into the tables of section 14.1, which give these steps for it. Small text stays legible.
const quantizer = 16

var plainSteps, averagesSteps = steps{18, 20}, steps{36, 31}

// quantize returns the levels to be written, and leaves in b what a decoder will make of them.
func (b *block) quantize(by steps) (levels block) {
	step := by.first
	for i, value := range b {
		bias := step * 3 / 8 // Less than half, since zeros are cheap.
		if value < 0 {
			bias = -bias
		}
		levels[i] = (value + bias) / step
		b[i], step = levels[i]*step, by.rest
	}
	return levels
}
