package container

import "encoding/binary"

// Landmarks say what some blocks hold, so that a reader that wants one shot can pass over the rest.
type Landmarks struct {
	Flags           uint8
	Lowest, Highest int64 // of the shots' numbers, with HasShots
}

// Bits of Landmarks.Flags.
const (
	HasShots = 1 << iota
	HasMesh
	TicksGoBack
)

// Add widens the landmarks to take in others.
func (l *Landmarks) Add(other Landmarks) {
	switch {
	case other.Flags&HasShots == 0:
	case l.Flags&HasShots == 0:
		l.Lowest, l.Highest = other.Lowest, other.Highest
	default:
		l.Lowest, l.Highest = min(l.Lowest, other.Lowest), max(l.Highest, other.Highest)
	}
	l.Flags |= other.Flags
}

func appendDirectory(b []byte, places []place) []byte {
	var last int64
	for _, p := range places {
		b = append(b, p.Flags)
		if p.Flags&HasShots != 0 {
			b = binary.AppendVarint(binary.AppendVarint(b, p.Lowest-last), p.Highest-p.Lowest)
			last = p.Highest
		}
	}
	return b
}

// readDirectory gives the places their landmarks, and reports whether it could.
func (f *File) readDirectory() bool {
	if !f.indexed {
		return false
	}
	b, err := f.Next(f.indexEnd)
	if err != nil || b.Kind != directory || b.Size > (1+2*binary.MaxVarintLen64)*maxPlaces {
		return false
	}
	contents, err := f.Load(b)
	var last int64
	for i := range f.places {
		if len(contents) == 0 {
			return false
		}
		p := &f.places[i]
		p.Flags, contents = contents[0], contents[1:]
		if p.Flags&HasShots == 0 {
			continue
		}
		for _, number := range []*int64{&p.Lowest, &p.Highest} {
			step, size := binary.Varint(contents)
			if size <= 0 {
				return false
			}
			last += step
			*number, contents = last, contents[size:]
		}
	}
	return err == nil
}

// FindShot returns the times between which every shot with a number lies, and the flags of the whole file.
// It reports false if there is no such shot, or no directory. It overwrites what Unpack last returned.
func (f *File) FindShot(n int64) (from, to int64, flags uint8, ok bool) {
	if !f.readDirectory() {
		return 0, 0, 0, false
	}
	for i, p := range f.places {
		flags |= p.Flags
		if p.Flags&HasShots == 0 || n < p.Lowest || n > p.Highest {
			continue
		}
		if !ok {
			from, ok = p.clock, true
		}
		to = f.walked.clock
		if i+1 < len(f.places) {
			to = f.places[i+1].clock
		}
	}
	return from, to, flags, ok
}

// Stretch is some whole chunks, from one offset up to another.
type Stretch struct {
	From, To int64
	Clock    int64 // before the first
}

// MeshStretches returns those that have a mesh, in order. It reports false if there is no directory. It overwrites what Unpack last returned.
func (f *File) MeshStretches() (all []Stretch, ok bool) {
	if !f.readDirectory() {
		return nil, false
	}
	for i, p := range f.places {
		if p.Flags&HasMesh == 0 {
			continue
		}
		end := f.walked.offset
		if i+1 < len(f.places) {
			end = f.places[i+1].offset
		}
		all = Extend(all, Stretch{p.offset, end, p.clock})
	}
	return all, true
}

// Extend appends a stretch, or joins it to the last if it follows on.
func Extend(all []Stretch, s Stretch) []Stretch {
	if n := len(all); n > 0 && all[n-1].To == s.From {
		all[n-1].To = s.To
		return all
	}
	return append(all, s)
}
