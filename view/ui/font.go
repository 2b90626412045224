package ui

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// Font is a size and weight of the Go font, which is built in so that a picture is the same everywhere.
type Font struct {
	Size float64
	Bold bool
}

// TTF returns the font's file.
func (f Font) TTF() []byte {
	if f.Bold {
		return gobold.TTF
	}
	return goregular.TTF
}

// lastGlyph is past the last character that the Go fonts have, but for ligatures.
const lastGlyph = 0x2700

// advances holds each character's width in ems, and 0 for one that the font lacks.
var advances = sync.OnceValue(func() *[2][lastGlyph]float32 {
	table := new([2][lastGlyph]float32)
	var buf sfnt.Buffer
	for i, f := range []Font{{}, {Bold: true}} {
		face, err := sfnt.Parse(f.TTF())
		if err != nil {
			panic(err) // it is compiled in
		}
		for r := range rune(lastGlyph) {
			if glyph, _ := face.GlyphIndex(&buf, r); glyph != 0 && unicode.IsGraphic(r) {
				width, _ := face.GlyphAdvance(&buf, glyph, fixed.I(2048), font.HintingNone)
				table[i][r] = float32(width) / 64 / 2048
			}
		}
	}
	return table
})

// inBrowser says that text is painted by a browser, which finds a font for any script.
const inBrowser = runtime.GOOS == "js"

func inFont(r rune) bool { return r < lastGlyph && advances()[0][r] != 0 }

func lacking(r rune) bool { return !inFont(r) && (!inBrowser || !unicode.IsGraphic(r)) }

// legible writes a character that the font lacks as its code, so that two such names still look different.
func legible(text string) string {
	if !strings.ContainsFunc(text, lacking) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if lacking(r) {
			fmt.Fprintf(&b, "‹%04X›", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func (f Font) advance(r rune) float64 {
	if !inFont(r) { // the widest scripts are square
		return f.Size
	}
	if f.Bold {
		return f.Size * float64(advances()[1][r])
	}
	return f.Size * float64(advances()[0][r])
}

// Width returns how wide text is drawn.
func (f Font) Width(text string) (width float64) {
	for _, r := range legible(text) {
		width += f.advance(r)
	}
	return width
}

// fits returns how many bytes of legible text fit in a width.
func (f Font) fits(text string, width float64) int {
	for i, r := range text {
		if width -= f.advance(r); width < -1e-6 {
			return i
		}
	}
	return len(text)
}

// Elide returns text, cut with an ellipsis if it is wider than width.
func (f Font) Elide(text string, width float64) string {
	if text = legible(text); f.fits(text, width) == len(text) {
		return text
	}
	return text[:f.fits(text, width-f.advance('…'))] + "…"
}

// beforeQuantity moves a break that would part a number from its unit, as in "0.14 m", to before the number.
func beforeQuantity(text string, space int) int {
	unit, _, _ := strings.Cut(text[space+1:], " ")
	unit = strings.TrimRight(unit, ".,:)")
	isUnit := len(unit) <= 2 && !slices.Contains([]string{"a", "at", "by", "in", "is", "of", "on", "to"}, unit)
	earlier := strings.LastIndexByte(text[:space], ' ')
	if last := text[space-1]; isUnit && last >= '0' && last <= '9' && earlier > 0 {
		return earlier
	}
	return space
}

// Wrap breaks text into lines no wider than width, between words where it can.
func (f Font) Wrap(text string, width float64) (lines []string) {
	for text = legible(text); text != ""; {
		n := f.fits(text, max(width, 2*f.Size))
		if space := strings.LastIndexByte(text[:min(n+1, len(text))], ' '); n < len(text) && space > 0 {
			n = beforeQuantity(text, space)
		}
		lines, text = append(lines, text[:n]), strings.TrimLeft(text[n:], " ")
	}
	return lines
}
