package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/view/internal/scene"
	"github.com/hindsight/hindsight/view/internal/widget"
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
	lens    scene.Lens
	screen  widget.Screen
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
	p = l.lens.OnPlane(p.Mul(1 / l.screen.List.Scale))
	return geom.Vec{X: p.X, Y: p.Y}
}

// Draw returns the picture for a window of a size. It is valid until the next Draw.
func (l *Live) Draw(size ui.Point, hud HUD) *ui.List {
	scale := max(0.5, min(size.X/960, size.Y/600))
	screen := ui.Rect{W: size.X / scale, H: size.Y / scale}
	l.screen.List.Reset(ui.Pt(screen.W, screen.H), scale)
	l.screen.List.Fill(screen, widget.Panel)
	top := screen.CutTop(float64(len(hud.Lines))*widget.LineHeight(widget.Normal)+8).Inset(10, 4)
	for _, line := range hud.Lines {
		l.screen.Label(top.CutTop(widget.LineHeight(widget.Normal)), line, widget.Normal, widget.Ink)
	}
	keys := strings.Split(hud.Keys, "\n")
	if bottom := screen.CutBottom(float64(len(keys))*widget.LineHeight(widget.Small)+6).Inset(10, 3); hud.Notice != "" {
		l.screen.Label(bottom, hud.Notice, widget.Small, widget.Warning)
	} else {
		for _, line := range keys {
			l.screen.Label(bottom.CutTop(widget.LineHeight(widget.Small)), line, widget.Small, widget.Dim)
		}
	}
	l.drawKey(screen.CutBottom(18))
	if len(hud.Board) > 0 {
		board := screen.CutRight(104).Inset(8, 4)
		for _, line := range hud.Board {
			l.screen.Label(board.CutTop(min(widget.LineHeight(widget.Normal), (screen.H-8)/float64(len(hud.Board)))), line, widget.Small, widget.Ink)
		}
	}

	l.screen.List.Fill(screen, widget.Backdrop)
	defer l.screen.List.Clip(screen)()
	l.lens = scene.Lens{Plane: scene.Flat, Rect: screen}
	l.lens.Fit(scene.Corners(l.session.Bounds.Value[0], l.session.Bounds.Value[1]), 2)
	l.drawGame(&scene.Stage{Lens: &l.lens, List: &l.screen.List}, hud.Gun)
	if font := (ui.Font{Size: 20, Bold: true}); hud.Message != "" {
		box := screen.Inset(max(0, screen.W-font.Width(hud.Message)-40)/2, screen.H/2-22)
		l.screen.List.Fill(box, widget.Faded(widget.Panel, 0xe0))
		l.screen.LabelCentered(box, hud.Message, font, widget.Ink)
	}
	return &l.screen.List
}

func (l *Live) drawGame(s *scene.Stage, gun record.Opt[geom.Vec]) {
	s.Setting(&l.session)
	for i := range l.drawn {
		e := l.drawn[i]
		switch e.Kind {
		case "ball":
			e.Radius *= cmp.Or(e.Scale, 1)
			s.Entity(&e, scene.Pen{Color: widget.Warning})
			s.List.Line(2, widget.Backdrop, s.At(e.Pos), s.At(e.Pos.Add(geom.AboutZ(e.Angle).Rotate(geom.Vec{X: e.Radius}))))
		case "rocket":
			s.Entity(&e, scene.Pen{Color: widget.RayYellow})
		case "blast":
			s.Entity(&e, scene.Pen{Color: widget.Faded(widget.RayYellow, 0x50)})
		default:
			s.Drawn(l.drawn[i : i+1])
		}
		if e.Kind == "ship" {
			at := s.At(e.Pos)
			l.screen.LabelCentered(ui.Rect{X: at.X - 20, Y: at.Y - s.Reach(&e) - 14, W: 40, H: 12}, e.ID.String(), widget.Small, widget.Dim)
		}
	}
	s.All(l.present, scene.PresentPen)
	if rewound := l.verdict.Rewound; len(rewound) == 1 || l.now-l.verdict.T < time.Second {
		s.All(rewound, scene.Pen{Color: widget.VerdictColor(l.verdict.Outcome), Width: 1.5})
	}
	l.shots = slices.DeleteFunc(l.shots, func(shot record.Shot) bool { return l.now-shot.T > scene.TracerTime })
	for _, shot := range l.shots {
		ray := scene.Tracer(&l.session, &shot)
		if radius := shot.Details().Radius; radius > 0 {
			half := ray.Dir.Scale(ray.Range / 2)
			s.Entity(&record.Entity{Pos: ray.Origin.Add(half), Capsule: half, Radius: radius}, scene.Pen{Color: widget.RayYellow, Width: 1.5})
		} else {
			s.Ray(ray, scene.Pen{Color: widget.RayYellow, Width: 1.5})
		}
	}
	if gun.Set {
		widget.Diamond(s.List, s.At(gun.Value), 9, widget.OwnBlue)
	}
}

func (l *Live) drawKey(bar ui.Rect) {
	bar.CutLeft(6)
	bar.Y += 3
	entry := func(text string, p scene.Pen) {
		l.screen.List.Circle(bar.CutLeft(20).Center(), 5, p.Width, p.Color)
		bar.CutLeft(l.screen.Label(bar, text, widget.Small, widget.Dim) + 10)
	}
	entry("you", scene.Pen{Color: widget.OwnBlue})
	entry("drawn", scene.DrawnPen)
	if slices.ContainsFunc(l.drawn, func(e record.Entity) bool { return e.Kind == "ball" }) {
		entry("ball", scene.Pen{Color: widget.Warning})
		entry("rocket", scene.Pen{Color: widget.RayYellow})
	}
	if l.present != nil {
		entry("server now", scene.PresentPen)
		entry("last rewound: hit", scene.Pen{Color: widget.HitGreen, Width: 1.5})
		entry("miss", scene.Pen{Color: widget.MissGrey, Width: 1.5})
	}
}
