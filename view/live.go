package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/ui"
)

// Live is the screen of a game in progress. It draws from the events that are
// being recorded, so the recording holds exactly what the player saw.
type Live struct {
	session record.Session
	client  record.ID
	drawn   []record.Entity
	present []record.Entity
	verdict record.Verdict
	shots   []record.Shot
	now     time.Duration
	lens    lens
	widgets
}

// HUD is the text around a live game.
type HUD struct {
	Lines   []string // at the top
	Keys    string   // at the bottom, on one line or several
	Board   []string // at the right
	Message string   // in the middle
	Notice  string   // in place of Keys, while it is set
	// Gun is where the player's shots start, if no entity shows that.
	Gun record.Opt[geom.Vec]
}

// NewLive returns an empty screen for a game.
func NewLive(s record.Session) *Live { return &Live{session: s} }

// Show says whose screen it is.
func (l *Live) Show(client record.ID) { l.client = client }

// Add takes an event of the game, and keeps none of its memory.
func (l *Live) Add(event record.Event) {
	switch l.now = event.Time(); e := event.(type) {
	case record.Tick:
		l.present = append(l.present[:0], e.Entities...)
	case record.Frame:
		if e.Client == l.client {
			l.drawn = append(l.drawn[:0], e.Entities...)
		}
	case record.Shot:
		if e.Client == l.client && !e.Details().Projectile { // frames show those
			l.shots = append(l.shots, e)
		}
	case record.Verdict:
		if e.Client == l.client && e.Outcome != record.Refused {
			l.verdict = record.Clone(e).(record.Verdict)
		}
	case record.Custom:
		if e.Name == "leave" && e.Client == l.client {
			l.drawn = nil
		}
	}
}

// ToWorld returns the place in the game at a point of the last picture.
func (l *Live) ToWorld(p ui.Point) geom.Vec {
	p = l.lens.onPlane(p.Mul(1 / l.list.Scale))
	return geom.Vec{X: p.X, Y: p.Y}
}

// Draw returns the picture for a window of a size. It is valid until the next Draw.
func (l *Live) Draw(size ui.Point, hud HUD) *ui.List {
	scale := max(0.5, min(size.X/960, size.Y/600))
	screen := ui.Rect{W: size.X / scale, H: size.Y / scale}
	l.list.Reset(ui.Pt(screen.W, screen.H), scale)
	l.list.Fill(screen, panel)
	top := screen.CutTop(float64(len(hud.Lines))*lineHeight(normal)+8).Inset(10, 4)
	for _, line := range hud.Lines {
		l.label(top.CutTop(lineHeight(normal)), line, normal, ink)
	}
	keys := strings.Split(hud.Keys, "\n")
	if bottom := screen.CutBottom(float64(len(keys))*lineHeight(small)+6).Inset(10, 3); hud.Notice != "" {
		l.label(bottom, hud.Notice, small, warning)
	} else {
		for _, line := range keys {
			l.label(bottom.CutTop(lineHeight(small)), line, small, dim)
		}
	}
	l.drawKey(screen.CutBottom(18))
	if len(hud.Board) > 0 {
		board := screen.CutRight(104).Inset(8, 4)
		for _, line := range hud.Board {
			l.label(board.CutTop(min(lineHeight(normal), (screen.H-8)/float64(len(hud.Board)))), line, small, ink)
		}
	}

	l.list.Fill(screen, backdrop)
	defer l.list.Clip(screen)()
	l.lens = lens{plane: flat, rect: screen}
	l.lens.fit(corners(l.session.Bounds.Value[0], l.session.Bounds.Value[1]), 2)
	l.drawGame(&stage{lens: &l.lens, list: &l.list}, hud.Gun)
	if font := (ui.Font{Size: 20, Bold: true}); hud.Message != "" {
		box := screen.Inset(max(0, screen.W-font.Width(hud.Message)-40)/2, screen.H/2-22)
		l.list.Fill(box, faded(panel, 0xe0))
		l.labelCentered(box, hud.Message, font, ink)
	}
	return &l.list
}

func (l *Live) drawGame(s *stage, gun record.Opt[geom.Vec]) {
	s.setting(&l.session)
	for i := range l.drawn {
		e := l.drawn[i]
		if e.Kind == "ball" {
			e.Radius *= cmp.Or(e.Scale, 1)
			s.entity(&e, pen{color: warning})
			s.list.Line(2, backdrop, s.at(e.Pos), s.at(e.Pos.Add(geom.AboutZ(e.Angle).Rotate(geom.Vec{X: e.Radius}))))
			continue
		}
		if e.Kind == "rocket" {
			s.entity(&e, pen{color: rayYellow})
			continue
		}
		if e.Kind == "blast" {
			s.entity(&e, pen{color: faded(rayYellow, 0x50)})
			continue
		}
		if s.drawn(l.drawn[i : i+1]); e.Kind == "ship" {
			at := s.at(e.Pos)
			l.labelCentered(ui.Rect{X: at.X - 20, Y: at.Y - s.reach(&e) - 14, W: 40, H: 12}, e.ID.String(), small, dim)
		}
	}
	s.all(l.present, presentPen)
	if rewound := l.verdict.Rewound; len(rewound) == 1 || l.now-l.verdict.T < time.Second {
		s.all(rewound, pen{color: verdictColor(l.verdict.Outcome), width: 1.5})
	}
	l.shots = slices.DeleteFunc(l.shots, func(shot record.Shot) bool { return l.now-shot.T > tracerTime })
	for _, shot := range l.shots {
		ray := tracer(&l.session, &shot)
		if radius := shot.Details().Radius; radius > 0 {
			half := ray.Dir.Scale(ray.Range / 2)
			s.entity(&record.Entity{Pos: ray.Origin.Add(half), Capsule: half, Radius: radius}, pen{color: rayYellow, width: 1.5})
		} else {
			s.ray(ray, pen{color: rayYellow, width: 1.5})
		}
	}
	if gun.Set {
		diamond(s.list, s.at(gun.Value), 9, ownBlue)
	}
}

func (l *Live) drawKey(bar ui.Rect) {
	bar.CutLeft(6)
	bar.Y += 3
	entry := func(text string, p pen) {
		l.list.Circle(bar.CutLeft(20).Center(), 5, p.width, p.color)
		bar.CutLeft(l.label(bar, text, small, dim) + 10)
	}
	entry("you", pen{color: ownBlue})
	entry("drawn", drawnPen)
	if slices.ContainsFunc(l.drawn, func(e record.Entity) bool { return e.Kind == "ball" }) {
		entry("ball", pen{color: warning})
		entry("rocket", pen{color: rayYellow})
	}
	if l.present != nil {
		entry("server now", presentPen)
		entry("last rewound: hit", pen{color: hitGreen, width: 1.5})
		entry("miss", pen{color: missGrey, width: 1.5})
	}
}
