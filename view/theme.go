package view

import (
	"image/color"
	"math"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/ui"
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

func faded(c color.NRGBA, alpha uint8) color.NRGBA {
	c.A = alpha
	return c
}

var (
	backdrop = rgb(0x0f1217)
	panel    = rgb(0x191d25)
	raised   = rgb(0x272d39)
	rule     = rgb(0x39414f)
	chosen   = rgb(0x27456e)
	ink      = rgb(0xe6e9ef)
	dim      = rgb(0x9aa3b2)
	accent   = rgb(0x6cb2ff)
	warning  = rgb(0xffa94d)

	drawnBlue  = rgb(0x3d8bfd)
	ownBlue    = rgb(0x9ad0ff)
	serverRed  = rgb(0xff6b6b)
	hitGreen   = rgb(0x51cf66)
	missGrey   = rgb(0xc3c9d4)
	rayYellow  = rgb(0xffd43b)
	violet     = rgb(0xc79bff)
	teal       = rgb(0x3bc9db)
	levelInk   = rgb(0x6b7689)
	sceneryInk = rgb(0x4b5466)

	small  = ui.Font{Size: 11}
	normal = ui.Font{Size: 13}
	bold   = ui.Font{Size: 13, Bold: true}
	large  = ui.Font{Size: 15, Bold: true}
)

func verdictColor(o record.Outcome) color.NRGBA {
	switch o {
	case record.Hit:
		return hitGreen
	case record.Refused:
		return warning
	case explain.None:
		return violet
	}
	return missGrey
}

// verdictMark draws a verdict's shape, so that it never rests on colour alone.
func verdictMark(l *ui.List, at ui.Point, o record.Outcome) {
	switch c := verdictColor(o); o {
	case record.Hit:
		l.Circle(at, 4.5, 0, c)
	case record.Refused:
		l.Polygon(c, at.Add(ui.Pt(0, -5)), at.Add(ui.Pt(5, 4)), at.Add(ui.Pt(-5, 4)))
	case explain.None:
		diamond(l, at, 5, c)
	default:
		l.Circle(at, 3.8, 1.4, c)
	}
}

func diamond(l *ui.List, at ui.Point, r float64, c color.NRGBA) {
	l.Polygon(c, at.Add(ui.Pt(0, -r)), at.Add(ui.Pt(r, 0)), at.Add(ui.Pt(0, r)), at.Add(ui.Pt(-r, 0)))
}

// disputeMark underlines a verdict's mark.
func disputeMark(l *ui.List, at ui.Point) {
	l.Fill(ui.Rect{X: at.X - 5, Y: at.Y + 6, W: 10, H: 2}, rayYellow)
}

// correctionMark is a chevron that points back. It is underlined, like a dispute, if the game could have avoided it.
func correctionMark(l *ui.List, at ui.Point, fault bool) {
	l.Line(2, teal, at.Add(ui.Pt(2, -4)), at.Add(ui.Pt(-2, 0)), at.Add(ui.Pt(2, 4)))
	if fault {
		disputeMark(l, at)
	}
}

// roundStep returns the least of 1, 2 and 5 times a power of ten that is at least x.
func roundStep(x float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(x)))
	for _, k := range []float64{1, 2, 5} {
		if k*power >= x {
			return k * power
		}
	}
	return 10 * power
}
