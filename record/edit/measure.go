package edit

import (
	"errors"

	"github.com/hindsight/hindsight/record"
)

// measure reads the whole recording, and returns the extent of the clip in a take that has its part: the first, after skipping some.
func measure(r *record.Reader, part record.Clip, skip int) (*extent, error) {
	var (
		all   takes
		level levelExcerpt
		found *extent
	)
	x := newExtent(r.Session(), part, &level)
	x.spare = skip > 0
	endTake := func() {
		switch {
		case !x.hasPart():
		case skip > 0:
			skip--
		case found == nil:
			found = x
		default:
			found.otherTakes = true
		}
	}
	err := scan(r, func(event record.Event) {
		if take := all.add(event); take != x.take {
			endTake()
			x = newExtent(r.Session(), part, &level)
			x.take, x.spare = take, found != nil || skip > 0
		}
		x.add(markDamage(r, event))
	})
	endTake()
	switch {
	case err != nil:
		return nil, err
	case found == nil && part.Correction.Set:
		return nil, errors.New("the recording has no such correction in that range")
	case found == nil && !part.Shot.IsZero():
		return nil, errors.New("the recording has no such shot in that range")
	case found == nil:
		return nil, errors.New("the recording has nothing in that range")
	}
	found.seekable = all.current == 0
	found.finish()
	return found, nil
}
