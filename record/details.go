package record

import (
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/loosejson"
)

// Details are optional fields that Hindsight understands, but keeps in Extra among the
// game's own. A field of the same name and another form is the game's, and reads as absent.
// Each With method returns a copy in which the details that are set replace those in Extra.

// SessionDetails describe the engine.
type SessionDetails struct {
	Up     string // "y" or "z"
	Handed string // "left" or "right"
	// Tolerance is the distance that the engine loses to rounding, origin and pose together.
	Tolerance Opt[float64]
	// TickWrap is the number that ticks count modulo, in every field.
	TickWrap Opt[int64]
	// ByDesign names the findings that are the game's choice and no fault, each as "kind" or "kind/detail".
	ByDesign List

	// PeerBuilds is a JSON object with the build of each peer of a rollback game. A merge writes it if they differ.
	PeerBuilds Extra

	// Only Hindsight writes the next two, in a clip.

	// ClipPellet is the pellet that the clip opens on, unless that is the most telling one. It lists them all.
	ClipPellet Opt[int64]
	// ClipRuledOut names, with spaces between them, the kinds of recording mistake that
	// the clip alone would be suspected of, and that the whole recording did not have.
	ClipRuledOut string
}

// Camera is where a frame was seen from.
type Camera struct {
	Pos, Aim geom.Vec     // Aim is a point straight ahead
	FOV      Opt[float64] // vertical, in degrees
}

// ShotDetails describe the weapon and the level, as the client had them.
type ShotDetails struct {
	Weapon string
	// Pellet tells apart the rays of one trigger pull, which share their Shot.
	Pellet Opt[int64]
	// Wall is how far along the ray the level is, even if a target is nearer.
	Wall Opt[float64]
	// Radius is that of a sphere swept along the ray. With a Range of 0 it is an overlap at Origin.
	Radius     float64
	Pierce     bool // it goes through targets
	Projectile bool // it flies
	// Leg counts, from 0, the stretches of one beam that bounces or passes through something. They share their Shot.
	Leg Opt[int64]
	// Effect is what the client expects the shot to do, as a JSON object of the game's own values, such as its damage.
	Effect Extra
}

// Struck is someone who was hit.
type Struck struct {
	Target ID     `json:"target"`
	Part   string `json:"part,omitempty"`
}

// VerdictDetails say more of what the server tested and hit.
type VerdictDetails struct {
	Weapon string
	Pellet Opt[int64]
	// Wall is for the ray that the server tested. A verdict with its own ray and no Wall met none.
	Wall Opt[float64]
	Part string   // of Target
	Hits []Struck // everyone hit, where that can be several; nil means not recorded
	Bot  bool     // the server fired it
	// Path is a projectile's, from the launch to the end, and Blast the radius of the burst there.
	Path  []Waypoint
	Blast float64
	// Leg and Effect are the server's own for those of ShotDetails. Range is how far this leg's ray reaches.
	Leg    Opt[int64]
	Range  Opt[float64]
	Effect Extra
}

func (d *SessionDetails) schema() schema {
	return schema{fields: []field{
		{"up", (*word)(&d.Up), loose}, {"handed", (*word)(&d.Handed), loose},
		{"tolerance", &d.Tolerance, loose | vital}, {"tick_wrap", &d.TickWrap, loose | vital}, {"by_design", &d.ByDesign, loose | vital},
		{"peer_builds", &d.PeerBuilds, loose}, {"clip_pellet", &d.ClipPellet, loose}, {"clip_ruled_out", &d.ClipRuledOut, loose},
	}}
}

func (c *Camera) schema() schema {
	return schema{[]field{{"pos", &c.Pos, required}, {"aim", &c.Aim, required}, {"fov", &c.FOV, loose}}, nil, new(Extra)}
}

func (d *ShotDetails) schema() schema {
	return schema{fields: []field{
		{"weapon", &d.Weapon, loose | vital}, {"pellet", &d.Pellet, loose | vital}, {"wall", &d.Wall, loose},
		{"radius", &d.Radius, loose | vital}, {"pierce", &d.Pierce, loose | vital}, {"projectile", &d.Projectile, loose | vital},
		{"leg", &d.Leg, loose}, {"effect", &d.Effect, loose | vital},
	}}
}

func (s *Struck) schema() schema {
	return schema{[]field{{"target", &s.Target, required}, {"part", &s.Part, loose}}, nil, new(Extra)}
}

func (d *VerdictDetails) schema() schema {
	return schema{fields: []field{
		{"weapon", &d.Weapon, loose}, {"pellet", &d.Pellet, loose | vital}, {"wall", &d.Wall, loose},
		{"part", &d.Part, loose}, {"hits", &d.Hits, loose}, {"bot", &d.Bot, loose},
		{"path", &d.Path, loose}, {"blast", &d.Blast, loose},
		{"leg", &d.Leg, loose}, {"range", &d.Range, loose}, {"effect", &d.Effect, loose | vital},
	}}
}

// Details returns the session's. A value that makes no sense, such as a negative tolerance, is absent.
func (s Session) Details() SessionDetails {
	var d SessionDetails
	s.Extra.read(d.schema())
	if d.Up != "y" && d.Up != "z" {
		d.Up = ""
	}
	if d.Handed != "left" && d.Handed != "right" {
		d.Handed = ""
	}
	if d.TickWrap.Value < 2 {
		d.TickWrap = Opt[int64]{}
	}
	if !s.Clip.Set {
		d.ClipPellet, d.ClipRuledOut = Opt[int64]{}, ""
	}
	d.Tolerance = distance(d.Tolerance)
	return d
}

// With returns the session with details.
func (s Session) With(d SessionDetails) Session {
	s.Extra = s.Extra.with(d.schema())
	return s
}

// Details returns the shot's.
func (e Shot) Details() ShotDetails {
	if e.Extra == "" {
		return ShotDetails{} // before d is declared, since that is on the heap
	}
	var d ShotDetails
	e.Extra.read(d.schema())
	d.Wall = distance(d.Wall)
	d.Radius = distance(Some(d.Radius)).Value
	d.Leg = leg(d.Leg)
	return d
}

// With returns the shot with details.
func (e Shot) With(d ShotDetails) Shot {
	e.Extra = e.Extra.with(d.schema())
	return e
}

// Details returns the verdict's.
func (e Verdict) Details() VerdictDetails {
	if e.Extra == "" {
		return VerdictDetails{} // before d is declared, since that is on the heap
	}
	var d VerdictDetails
	e.Extra.read(d.schema())
	d.Wall = distance(d.Wall)
	d.Blast = distance(Some(d.Blast)).Value
	d.Leg, d.Range = leg(d.Leg), distance(d.Range)
	return d
}

// With returns the verdict with details.
func (e Verdict) With(d VerdictDetails) Verdict {
	e.Extra = e.Extra.with(d.schema())
	return e
}

// frameDetails are a frame's. Each has methods of its own.
type frameDetails struct {
	camera    Opt[Camera]
	confirmed Opt[int64]
}

func (d *frameDetails) schema() schema {
	return schema{fields: []field{{"camera", &d.camera, loose}, {"confirmed", &d.confirmed, loose | vital}}}
}

func (e Frame) details() (d frameDetails) {
	e.Extra.read(d.schema())
	return d
}

// Camera returns where the frame was seen from.
func (e Frame) Camera() Opt[Camera] { return e.details().camera }

// WithCamera returns the frame with a camera.
func (e Frame) WithCamera(c Camera) Frame {
	e.Extra = e.Extra.with((&frameDetails{camera: Some(c)}).schema())
	return e
}

// Part returns the name of the hitbox that this row is, or "" if it is a whole entity or the
// root of one. A character is a root and its parts, which are rows with the root's ID.
func (e *Entity) Part() string {
	// Diagnosis asks this of every row, so the two usual forms are not parsed.
	const start = `{"part":"`
	text := string(e.Extra)
	if strings.HasPrefix(text, start) {
		for i := len(start); i < len(text) && text[i] != '\\'; i++ {
			if text[i] == '"' {
				return text[len(start):i]
			}
		}
	}
	if !strings.Contains(text, `art"`) && !strings.Contains(text, `ART"`) {
		return ""
	}
	var part string
	e.Extra.read(schema{fields: []field{{"part", &part, loose}}})
	return part
}

// WithPart returns the row as a named hitbox of the entity with its ID. It allocates, so
// a game that records every tick makes each row once, and then changes its pose.
func (e Entity) WithPart(name string) Entity {
	e.Extra = e.Extra.with(schema{fields: []field{{"part", &name, loose}}})
	return e
}

func distance(o Opt[float64]) Opt[float64] {
	if !o.Set || o.Value < 0 || !geom.Finite(o.Value) {
		return Opt[float64]{}
	}
	return o
}

func leg(o Opt[int64]) Opt[int64] {
	if o.Value < 0 {
		return Opt[int64]{}
	}
	return o
}

// read fills the fields that e has in the right form. It reports whether the required ones are among them.
func (e Extra) read(s schema) (complete bool) {
	object, ok := e.object()
	if !ok {
		return false
	}
	var p parser
	var found uint64
	for key, value := range object.Members() {
		name, _ := key.Text()
		if i := s.find(name); i >= 0 && !value.IsNull() {
			if _, err := p.value(s.fields[i].value, value); err == nil { // another form leaves the field absent
				found |= 1 << i
			}
		}
	}
	for i, f := range s.fields {
		if f.is(required) && found>>i&1 == 0 {
			return false
		}
	}
	return true
}

// with returns e with the fields that are not zero first, in place of any of the same names.
func (e Extra) with(s schema) Extra {
	s.fields = slices.DeleteFunc(s.fields, func(f field) bool { return !f.is(required) && isZero(f.value) })
	if len(s.fields) == 0 {
		return e
	}
	rest := e.without(func(key loosejson.Value) bool {
		name, _ := key.Text()
		return s.find(name) >= 0
	})
	s.extra = &rest
	return Extra(s.appendFields([]byte{'{'}))
}

func (e Extra) without(drop func(key loosejson.Value) bool) Extra {
	object, ok := e.object()
	if !ok {
		return e
	}
	kept := []byte{'{'}
	for key, value := range object.Members() {
		if !drop(key) {
			kept = append(append(comma(kept), key...), ':')
			kept = append(kept, value...)
		}
	}
	return Extra(append(kept, '}'))
}
