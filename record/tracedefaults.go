package record

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/record/geom"
)

// defaults takes out the zeros that a serialiser writes for the fields that a game never set, as Unity's JsonUtility does.
//
// Most such zeros could also be meant: a rewind to tick 0, a wall at no distance. They are taken out only once the
// trace has shown a zero that no game means, such as a ray of no length or a quaternion of four zeros.
type defaults struct {
	written bool // the trace has shown such a zero
	dropped bool // from the event in hand
	// second is the number of ticks in one. A tick of 0 is suspect only where the game is further on than that.
	second float64
	// noRange is set if the session had a range of 0, which an overlap may still have meant.
	noRange bool
}

// zeroQuat is the bit of an entity's Zeros for "rot":[0,0,0,0].
var zeroQuat = func() Zeros {
	s := new(Entity).schema()
	return spelled(s.find([]byte("rot")), false, true)
}()

// drop returns the event without its defaults, and whether it had any. It may change the event's rows.
func (d *defaults) drop(event Event) (Event, bool) {
	d.dropped = false
	switch e := event.(type) {
	case Session:
		event = d.session(e)
	case Tick:
		d.rows(e.Entities, e.Tick != 0)
	case Snapshot:
		d.rows(e.Entities, float64(e.Tick) > d.second)
	case Frame:
		d.rows(e.Entities, math.Abs(e.RenderTick) > d.second)
		if d.written {
			camera := e.Camera()
			d.unsetDetail(&e.Extra, "camera", camera.Set && camera.Value.Pos == camera.Value.Aim)
			event = e
		}
	case Shot:
		event = d.shot(e)
	case Verdict:
		event = d.verdict(e)
	}
	return event, d.dropped
}

// unset makes a field of an event absent, if it holds its default in a trace that writes them.
func (d *defaults) unset(event description, key string, isDefault bool) {
	if !isDefault || !d.written {
		return
	}
	d.dropped = true
	s := event.schema()
	i := s.find([]byte(key))
	*s.zeros &^= spelled(i, true, true)
	switch value := s.fields[i].value.(type) {
	case option:
		value.clear()
	case *ID:
		*value = ID{}
	case *optionalList:
		*value = nil
	}
}

// unsetDetail is unset for a field that is kept in Extra.
func (d *defaults) unsetDetail(extra *Extra, key string, isDefault bool) {
	if isDefault && d.written {
		d.dropped = true
		*extra = extra.withoutKey(key)
	}
}

func (d *defaults) session(s Session) Session {
	d.second = s.TickRate
	d.noRange = s.Range == Some(0.0)
	noBounds := s.Bounds == Some([2]geom.Vec{})
	d.written = d.written || d.noRange || noBounds
	d.rows(s.Scenery, false)
	d.unset(&s, "range", d.noRange)
	d.unset(&s, "bounds", noBounds)
	d.unset(&s, "max_rewind_ticks", s.MaxRewindTicks == Some(0.0))
	d.unset(&s, "interp_ticks", s.InterpTicks == Some(0.0))
	d.unset(&s, "match", s.Match == Text(""))
	d.unset(&s, "clip", s.Clip.Set && s.Clip.Value.From == 0 && s.Clip.Value.To == 0)
	return s
}

// rows handles a list of entities. With late, the event is of a tick that no row at tick 0 can belong to.
func (d *defaults) rows(rows []Entity, late bool) {
	atZero := 0
	for i := range rows {
		d.written = d.written || rows[i].Zeros&zeroQuat != 0
		if rows[i].Tick == Some(0.0) {
			atZero++
		}
	}
	if atZero == 0 {
		return
	}
	d.written = d.written || late && atZero == len(rows)
	for i := range rows {
		if d.written && rows[i].Tick == Some(0.0) {
			rows[i].Tick = Opt[float64]{}
			d.dropped = true
		}
	}
}

func (d *defaults) shot(e Shot) Shot {
	details := e.Details()
	overlap := details.Radius > 0 && !details.Projectile
	if overlap && d.noRange && !e.Range.Set {
		e.Range = Some(0.0)
	}
	noRange := e.Range == Some(0.0) && !overlap
	d.written = d.written || noRange
	d.unset(&e, "range", noRange)
	d.unset(&e, "shooter", e.Shooter == Text(""))
	d.unsetDetail(&e.Extra, "wall", details.Wall == Some(0.0))
	return e
}

func (d *defaults) verdict(e Verdict) Verdict {
	noRay := e.Origin == Some(geom.Vec{}) && e.Aim == e.Origin
	d.written = d.written || noRay
	d.rows(e.Rewound, float64(e.Tick) > d.second)
	if !d.written {
		return e
	}
	details := e.Details()
	d.unset(&e, "origin", noRay)
	d.unset(&e, "aim", noRay)
	d.unset(&e, "received", e.Received.Set && e.Received.Value == 0)
	d.unset(&e, "render_tick", e.RenderTick == Some(0.0))
	d.unset(&e, "rewind_tick", e.RewindTick == Some(0.0))
	d.unset(&e, "rewound", e.Rewound != nil && len(e.Rewound) == 0)
	d.unset(&e, "target", e.Outcome != Hit && slices.Contains([]ID{Int(0), Text("")}, e.Target))
	d.unsetDetail(&e.Extra, "wall", details.Wall == Some(0.0))
	d.unsetDetail(&e.Extra, "hits", e.Outcome == Hit && details.Hits != nil && len(details.Hits) == 0)
	return e
}
