// Package random is a generator whose whole state is one exported number, so
// that a checkpoint can hold it.
package random

import "time"

// Source is SplitMix64.
type Source struct{ State uint64 }

// New returns one of a seed's independent streams.
func New(seed, stream uint64) Source {
	s := Source{seed}
	s.State = s.Uint64() + stream
	return Source{s.Uint64()}
}

// Uint64 returns the next number.
func (s *Source) Uint64() uint64 {
	s.State += 0x9e3779b97f4a7c15
	z := (s.State ^ s.State>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Between returns a number from lo up to hi.
func (s *Source) Between(lo, hi float64) float64 {
	return lo + float64((hi-lo)*float64(float64(s.Uint64()>>11)/(1<<53)))
}

// Chance is true with probability p.
func (s *Source) Chance(p float64) bool { return p > 0 && s.Between(0, 1) < p }

// Duration returns a whole number of microseconds from lo to hi.
func (s *Source) Duration(lo, hi time.Duration) time.Duration {
	return lo + time.Duration(s.Uint64()%uint64((hi-lo)/time.Microsecond+1))*time.Microsecond
}
