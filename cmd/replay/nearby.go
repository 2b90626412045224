package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// These bound the game's own events that are shown with an incident.
const (
	nearbyTime    = time.Second // before it began, and after it ended
	nearbyEvents  = 10
	nearbyPerType = 3 // so that a type which comes every tick hides no other
)

// nearby is the game's own events around one incident.
type nearby struct {
	incident *incident.Incident
	shot     *explain.Shot // nil for another kind
	events   []record.Custom
}

// findNearby reads the events from a seekable recording.
//
// Where t starts again, several rounds have the incident's time. A shot's round is the one with its shot or verdict.
// For another kind nothing is returned then, since the events might be those of the wrong round.
func findNearby(r *record.Reader, in *incident.Incident) (nearby, error) {
	n := nearby{incident: in}
	from, to := in.T-nearbyTime, in.T+in.Duration+nearbyTime
	if shot, isShot := in.Facts.(*explain.Shot); isShot {
		n.shot = shot
		to = max(to, shot.Judged.Or(in.T)+nearbyTime)
	}
	if err := r.Seek(from); err != nil {
		return n, err
	}
	var rounds restarts
	metShot := false
	for event := range r.Events() {
		restarted := rounds.beginWith(event, in.Client)
		if metShot && (restarted || event.Time() > to+nearbyTime) { // writers' clocks may differ a little
			break
		}
		if restarted {
			n.events = nil
		}
		if restarted && n.shot == nil {
			break
		}
		metShot = metShot || n.isTheShot(event)
		if e, isCustom := event.(record.Custom); isCustom && e.T >= from && e.T <= to {
			if _, isOwn := explain.OwnEvent(e); isOwn {
				n.events = append(n.events, e)
			}
		}
	}
	return n, r.Err()
}

// restarts follows the times of the server's ticks and of one client's frames.
type restarts struct{ tick, frame record.Opt[time.Duration] }

// beginWith takes the next event, and reports whether t starts again with it.
func (r *restarts) beginWith(event record.Event, client record.ID) bool {
	latest := &r.tick
	if frame, isFrame := event.(record.Frame); isFrame && frame.Client == client {
		latest = &r.frame
	} else if _, isTick := event.(record.Tick); !isTick {
		return false
	}
	restarted := latest.Set && event.Time() < latest.Value-time.Second
	if restarted {
		*r = restarts{}
	}
	*latest = record.Some(event.Time())
	return restarted
}

func (n *nearby) isTheShot(event record.Event) bool {
	if n.shot == nil {
		return false
	}
	switch e := event.(type) {
	case record.Shot:
		return e.Client == n.shot.Client && e.Shot == n.shot.ID && n.shot.Fired == record.Some(e.T)
	case record.Verdict:
		return e.Client == n.shot.Client && e.Shot == n.shot.ID && n.shot.Judged == record.Some(e.T)
	}
	return false
}

// remoteness is 0 for an event that names the shot, 1 for one of the same client or of none, and 2 for the rest.
func (n *nearby) remoteness(e record.Custom) int {
	if !e.Client.IsZero() && e.Client != n.incident.Client {
		return 2
	}
	if n.shot != nil && e.Extra.Get("shot") == n.shot.ID.String() {
		return 0
	}
	return 1
}

// chosen returns the events that concern the incident most, in order of time.
func (n *nearby) chosen() []record.Custom {
	distance := func(e record.Custom) time.Duration { return (e.T - n.incident.T).Abs() }
	ranked := slices.SortedStableFunc(slices.Values(n.events), func(a, b record.Custom) int {
		return cmp.Or(cmp.Compare(n.remoteness(a), n.remoteness(b)), cmp.Compare(distance(a), distance(b)))
	})
	var chosen []record.Custom
	ofType := map[string]int{}
	for _, e := range ranked {
		if len(chosen) < nearbyEvents && ofType[e.Name] < nearbyPerType {
			ofType[e.Name]++
			chosen = append(chosen, e)
		}
	}
	slices.SortStableFunc(chosen, func(a, b record.Custom) int { return cmp.Compare(a.T, b.T) })
	return chosen
}

func (n *nearby) print(p *printer) {
	chosen := n.chosen()
	if len(chosen) == 0 {
		return
	}
	var rows [][]string
	for _, e := range chosen {
		text, _ := explain.OwnEvent(e)
		offset := (e.T - n.incident.T).Round(time.Millisecond).Milliseconds()
		rows = append(rows, []string{explain.Clock(e.T), fmt.Sprintf("%+5d ms", offset), text})
	}
	p.line("")
	p.line("The game's own events around this %s, which the diagnosis does not use:", n.incident.Kind.Name)
	p.columns("  ", rows)
	if more := len(n.events) - len(chosen); more > 0 {
		p.line("  and %d more, which replay cat prints", more)
	}
}
