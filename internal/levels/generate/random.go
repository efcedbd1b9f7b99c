package generate

import "math/bits"

// A splitMix is the SplitMix64 generator. It is written out here because every
// set ever made depends on its exact numbers.
type splitMix uint64

func (s *splitMix) next() uint64 {
	*s += 0x9e3779b97f4a7c15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func (s *splitMix) below(n int) int {
	high, _ := bits.Mul64(s.next(), uint64(n))
	return int(high)
}

// pick draws from as much of r as lies between low and high.
func (s *splitMix) pick(r Range, low, high int) int {
	from, to := min(max(r.Min, low), high), min(max(r.Max, low), high)
	return from + s.below(to-from+1)
}

// newRandom returns the numbers of one candidate.
func newRandom(seed uint64, index int64) *splitMix {
	random := splitMix(seed)
	random = splitMix(random.next() ^ uint64(index))
	random = splitMix(random.next())
	return &random
}

// tail draws a number, in 256ths, that exceeds x with a chance of about 2^-x.
// It is a logarithm in whole numbers, since floating point differs between machines.
func (s *splitMix) tail() int {
	n := s.next()
	return 256*bits.TrailingZeros64(n) + int(n>>56)
}
