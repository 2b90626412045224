package widget

import (
	"cmp"
	"image/color"
	"math"

	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view/ui"
)

// RGB returns the opaque colour 0xRRGGBB.
func RGB(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

// Faded returns a colour with another opacity.
func Faded(c color.NRGBA, alpha uint8) color.NRGBA {
	c.A = alpha
	return c
}

// The colours and the fonts.
var (
	Backdrop = RGB(0x0f1217)
	Panel    = RGB(0x191d25)
	Raised   = RGB(0x272d39)
	Rule     = RGB(0x39414f)
	Chosen   = RGB(0x27456e)
	Ink      = RGB(0xe6e9ef)
	Dim      = RGB(0x9aa3b2)
	Accent   = RGB(0x6cb2ff)
	Warning  = RGB(0xffa94d)

	DrawnBlue  = RGB(0x3d8bfd)
	OwnBlue    = RGB(0x9ad0ff)
	ServerRed  = RGB(0xff6b6b)
	HitGreen   = RGB(0x51cf66)
	MissGrey   = RGB(0xc3c9d4)
	RayYellow  = RGB(0xffd43b)
	Violet     = RGB(0xc79bff)
	Teal       = RGB(0x3bc9db)
	LevelInk   = RGB(0x6b7689)
	SceneryInk = RGB(0x4b5466)
	OthersBlue = RGB(0x56708f)
	GhostBlue  = RGB(0x23477c)
	StruckGold = RGB(0xffc078)

	LevelStone   = RGB(0x7c869a)
	LevelCut     = RGB(0x9aa3b2)
	SceneryStone = RGB(0x7a7064)

	Small  = ui.Font{Size: 11}
	Normal = ui.Font{Size: 13}
	Lead   = ui.Font{Size: 15}
	Bold   = ui.Font{Size: 13, Bold: true}
)

// ColorOf returns the colour of a tone. The page's style sheet has the same ones.
func ColorOf(tone viewmodel.Tone) color.NRGBA { return cmp.Or(tones[tone], Ink) }

var tones = map[viewmodel.Tone]color.NRGBA{
	viewmodel.Quiet: Dim, viewmodel.Fault: RayYellow, viewmodel.Warning: Warning, viewmodel.Advice: Accent,
	viewmodel.Hit: HitGreen, viewmodel.Absent: Violet, viewmodel.Remark: Teal,
}

// VerdictTone returns the one that stands for a verdict everywhere. A miss has none.
func VerdictTone(o record.Outcome) viewmodel.Tone { return verdictTones[o] }

var verdictTones = map[record.Outcome]viewmodel.Tone{record.Hit: viewmodel.Hit, record.Refused: viewmodel.Warning, explain.None: viewmodel.Absent}

// VerdictColor returns the colour of a verdict in a picture.
func VerdictColor(o record.Outcome) color.NRGBA { return cmp.Or(tones[VerdictTone(o)], MissGrey) }

// VerdictMark draws a verdict's shape, so that it never rests on colour alone.
func VerdictMark(l *ui.List, at ui.Point, o record.Outcome) {
	switch c := VerdictColor(o); o {
	case record.Hit:
		l.Circle(at, 4.5, 0, c)
	case record.Refused:
		l.Polygon(c, at.Add(ui.Pt(0, -5)), at.Add(ui.Pt(5, 4)), at.Add(ui.Pt(-5, 4)))
	case explain.None:
		Diamond(l, at, 5, c)
	default:
		l.Circle(at, 3.8, 1.4, c)
	}
}

// Diamond draws one that reaches r from its centre.
func Diamond(l *ui.List, at ui.Point, r float64, c color.NRGBA) {
	l.Polygon(c, at.Add(ui.Pt(0, -r)), at.Add(ui.Pt(r, 0)), at.Add(ui.Pt(0, r)), at.Add(ui.Pt(-r, 0)))
}

// DisputeMark underlines an incident's mark.
func DisputeMark(l *ui.List, at ui.Point) {
	l.Fill(ui.Rect{X: at.X - 5, Y: at.Y + 6, W: 10, H: 2}, RayYellow)
}

// KindMark draws the shape of a kind that has no verdicts: a chevron that points back for a correction, a zigzag for a glitch,
// a cross for a desync, a bar for a rollback, and else a diamond.
func KindMark(l *ui.List, at ui.Point, kind *incident.Kind) {
	switch kind {
	case explain.CorrectionKind:
		l.Line(2, Teal, at.Add(ui.Pt(2, -4)), at.Add(ui.Pt(-2, 0)), at.Add(ui.Pt(2, 4)))
	case explain.GlitchKind:
		l.Line(1.6, Violet, at.Add(ui.Pt(-4, 3)), at.Add(ui.Pt(-1.3, -3)), at.Add(ui.Pt(1.3, 3)), at.Add(ui.Pt(4, -3)))
	case explain.DesyncKind:
		l.Line(2.2, ServerRed, at.Add(ui.Pt(-4, -4)), at.Add(ui.Pt(4, 4)))
		l.Line(2.2, ServerRed, at.Add(ui.Pt(-4, 4)), at.Add(ui.Pt(4, -4)))
	case explain.RollbackKind:
		l.Fill(ui.Rect{X: at.X - 1, Y: at.Y - 5, W: 2, H: 11}, Teal)
	default:
		Diamond(l, at, 4, Teal)
	}
}

// IncidentMark draws a shot's verdict, or another incident's kind, underlined if it is a Fault.
func IncidentMark(l *ui.List, at ui.Point, in *incident.Incident) {
	if shot, ok := in.Facts.(*explain.Shot); ok {
		VerdictMark(l, at, shot.Verdict)
	} else {
		KindMark(l, at, in.Kind)
	}
	if in.Fault {
		DisputeMark(l, at)
	}
}

// IncidentIcon is IncidentMark as an icon.
func IncidentIcon(in *incident.Incident) viewmodel.Icon {
	return NewIcon(func(l *ui.List, at ui.Point) { IncidentMark(l, at.Add(ui.Pt(0, -1)), in) })
}

// RoundStep returns the least of 1, 2 and 5 times a power of ten that is at least x.
func RoundStep(x float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(x)))
	for _, k := range []float64{1, 2, 5} {
		if k*power >= x {
			return k * power
		}
	}
	return 10 * power
}
