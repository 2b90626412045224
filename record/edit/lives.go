package edit

import (
	"slices"

	"github.com/hindsight/hindsight/record"
)

// A game may make a life out of an account's number. Diagnosis asks only which
// of two lives is the later, so anonymizing numbers the long ones anew, in order.

// longLife is the first with more than maxIDDigits.
const longLife = 100_000

func isLong(life record.Opt[int64]) bool { return life.Value >= longLife || life.Value <= -longLife }

// rowsOf returns the entities of an event, and a function that gives the event with others in their place.
func rowsOf(event record.Event) ([]record.Entity, func([]record.Entity) record.Event) {
	switch e := event.(type) {
	case record.Session:
		return e.Scenery, func(rows []record.Entity) record.Event {
			e.Scenery = rows
			return e
		}
	case record.Tick:
		return e.Entities, func(rows []record.Entity) record.Event {
			e.Entities = rows
			return e
		}
	case record.Snapshot:
		return e.Entities, func(rows []record.Entity) record.Event {
			e.Entities = rows
			return e
		}
	case record.Frame:
		return e.Entities, func(rows []record.Entity) record.Event {
			e.Entities = rows
			return e
		}
	case record.Verdict:
		return e.Rewound, func(rows []record.Entity) record.Event {
			e.Rewound = rows
			return e
		}
	}
	return nil, nil
}

func (s *Scrubber) learnLives(event record.Event) {
	learn := func(life record.Opt[int64]) {
		if !isLong(life) {
			return
		}
		if i, known := slices.BinarySearch(s.lives, life.Value); !known {
			s.lives = slices.Insert(s.lives, i, life.Value)
		}
	}
	rows, _ := rowsOf(event)
	for i := range rows {
		learn(rows[i].Life)
	}
	if custom, ok := event.(record.Custom); ok {
		move, _ := custom.AnyMove()
		learn(move.Life)
	}
}

// shortLife returns a life, or the stand-in of a long one.
func (s *Scrubber) shortLife(life record.Opt[int64]) record.Opt[int64] {
	if !isLong(life) || s.keeps("life") {
		return life
	}
	s.leave("names and IDs, for stand-ins", "life")
	rank, _ := slices.BinarySearch(s.lives, life.Value)
	if life.Value < 0 {
		return record.Some(int64(rank - len(s.lives) - longLife))
	}
	return record.Some(int64(rank + longLife))
}

// withShortLives returns an event whose entities have no long life.
func (s *Scrubber) withShortLives(event record.Event) record.Event {
	rows, with := rowsOf(event)
	if len(s.lives) == 0 || len(rows) == 0 {
		return event
	}
	rows = slices.Clone(rows)
	for i := range rows {
		rows[i].Life = s.shortLife(rows[i].Life)
	}
	return with(rows)
}
