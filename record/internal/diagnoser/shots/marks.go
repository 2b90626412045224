package shots

import (
	"cmp"
	"hash/maphash"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// Marks are hashes by which a copy of a shot in another file is known.
type Marks struct {
	// Firing and Judging are of what each side recorded, and 0 if that side is missing.
	Firing, Judging uint64
	// Name is of the shot's IDs, which are all that the two sides share.
	Name uint64
}

// Marks returns the shot's. Only those made with one seed can be compared.
func (s *Shot) Marks(seed maphash.Seed) (m Marks) {
	// These leave the IDs out, since a report may have changed them, and the time of firing, since a merge does.
	type firing struct {
		pellet  record.Opt[int64]
		claimed record.Opt[float64]
		origin  geom.Vec
		dir     geom.Vec
	}
	type judging struct {
		pellet       record.Opt[int64]
		judged, used record.Opt[float64]
		t            time.Duration
		testedAt     geom.Vec
	}
	type name struct {
		match, client, shot string
		pellet              record.Opt[int64]
	}
	if s.Fired.Set {
		m.Firing = maphash.Comparable(seed, firing{s.Pellet, s.ClaimedTick, s.Seen.Ray.Origin, s.Seen.Ray.Dir})
	}
	if s.Judged.Set {
		m.Judging = maphash.Comparable(seed, judging{s.Pellet, s.JudgedTick, cmp.Or(s.asked, s.UsedTick), s.Judged.Value, s.testedAt})
	}
	m.Name = maphash.Comparable(seed, name{s.setup.Match.String(), s.Client.String(), s.ID.String(), s.Pellet})
	return m
}
