package check

import (
	"fmt"

	"github.com/hindsight/hindsight/record"
)

// rosters compares who is in the ticks, the frames and the verdicts, and whether they can be hit.
type rosters struct {
	ticks, frames, rewound roster
	strayTargets           share // hits whose target is not among those tested
}

// roster is the entities of one kind of list.
type roster struct {
	lists int
	first Place
	ids   map[record.ID]bool
	// others counts the rows that are not the player's own, and solid says whether any of them has a hitbox.
	others int
	solid  bool
	sample Place // the first of them
}

const (
	maxIDs = 4096
	// rosterEvery is how seldom a list's IDs are read, after the first few.
	rosterEvery = 31
)

func (r *roster) add(rows []record.Entity, at Place) {
	if r.lists == 0 {
		r.first, r.ids = at, map[record.ID]bool{}
	}
	r.lists++
	if r.lists > firstOfKind && r.lists%rosterEvery != 0 && r.solid {
		return
	}
	var own record.ID
	for i := range rows {
		row := &rows[i]
		if row.Predicted {
			own = row.ID
		}
		if row.ID == own {
			continue
		}
		if r.others == 0 {
			r.sample = at.of(row.ID)
		}
		r.others++
		_, solid := row.Shape()
		r.solid = r.solid || solid
		if len(r.ids) < maxIDs {
			r.ids[row.ID] = true
		}
	}
}

func (r *rosters) add(e *event) {
	switch v := e.Event.(type) {
	case record.Tick:
		r.ticks.add(v.Entities, e.at)
	case record.Frame:
		r.frames.add(v.Entities, e.at)
	case record.Verdict:
		if len(v.Rewound) == 0 || e.verdict.Bot {
			return
		}
		r.rewound.add(v.Rewound, e.at)
		if v.Outcome == record.Hit && !v.Target.IsZero() && e.verdict.Leg.Value == 0 { // a later leg may hit the shooter, who is not rewound
			r.strayTargets.count(record.Find(v.Rewound, v.Target) == nil, e.at)
		}
	}
}

func (r *roster) meets(other *roster) bool {
	for id := range r.ids {
		if other.ids[id] {
			return true
		}
	}
	return len(r.ids) >= maxIDs || len(other.ids) >= maxIDs
}

func (r *rosters) problems(c *contents) (all []Problem) {
	const (
		hitboxFix = `Give each entity that can be hit its "radius", "capsule" or "box", as the game tests it.`
		idFix     = `Write the ID that the network uses for an entity, of the same type everywhere, and no local handle or index.`
	)
	shots := c.has("shot") || c.has("verdict")
	server := r.ticks.solid || r.rewound.solid
	switch frames := &r.frames; {
	case frames.others > 0 && !frames.solid && (shots || server):
		all = append(all, Problem{
			Kind: NoHitboxes, Title: "frames have no hitboxes", Place: frames.sample, Fix: hitboxFix,
			Text: "No frame gives another entity a shape, so it cannot be said what a shot hit on screen.",
		})
	case frames.lists > 0 && frames.others == 0 && r.strayTargets.of > 0:
		all = append(all, Problem{
			Kind: NoHitboxes, Title: "frames have no hitboxes", Place: frames.first,
			Text: fmt.Sprintf("All %d frames are empty of other entities, though the server says that some were hit.", frames.lists),
			Fix:  "List in each frame every entity that was drawn, with its hitbox.",
		})
	}
	for _, side := range []*roster{&r.ticks, &r.rewound} {
		if side.others == 0 {
			continue
		}
		if isLean := side == &r.ticks && r.rewound.solid; !side.solid && shots && !isLean {
			all = append(all, Problem{
				Kind: NoHitboxes, Title: side.first.Type + "s have no hitboxes", Place: side.sample, Fix: hitboxFix,
				Text: fmt.Sprintf("No entity of any %s has a shape, so the server's test cannot be repeated.", side.first.Type),
			})
		}
		if r.frames.others > 0 && !r.frames.meets(side) && (side == &r.ticks || r.strayTargets.of > 0) {
			all = append(all, Problem{
				Kind: EntityIDs, Title: "the sides have different IDs for one entity", Place: r.frames.sample, Fix: idFix,
				Text: fmt.Sprintf("No entity that was drawn is in any %s. The frames begin with %s, and the %[1]ss with %[3]s.",
					side.first.Type, spell(r.frames.sample.Entity), spell(side.sample.Entity)),
			})
		}
	}
	if r.strayTargets.atLeast(3, 90) {
		all = append(all, Problem{
			Kind: EntityIDs, Title: `"target" is not the ID of an entity`, Place: r.strayTargets.first, Fix: idFix,
			Text: fmt.Sprintf(`In %v hits it is none of those in "rewound".`, r.strayTargets),
		})
	}
	return all
}
