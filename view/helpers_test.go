package view_test

import (
	"bytes"
	"image"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/ui"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func trace(name string) []byte {
	return must(os.ReadFile("../record/explain/testdata/" + name + ".jsonl.gz"))
}

func gallery(name string) []byte { return must(os.ReadFile("../recordings/" + name + ".hsr")) }

// user works a viewer as a person would: through input, and by reading the picture.
type user struct {
	*view.Viewer
	t       *testing.T
	size    ui.Point
	effects []view.Effect
}

func look(t *testing.T, file []byte) *user {
	t.Helper()
	r := must(edit.Seekable(must(record.NewReader(bytes.NewReader(file), "file"))))
	return &user{Viewer: must(view.Load("file", r)), t: t, size: ui.Pt(1280, 720)}
}

func (u *user) send(events ...ui.Event) *user {
	for _, e := range events {
		u.Draw(u.size)
		u.effects = append(u.effects, u.Handle(e)...)
	}
	return u
}

// press sends keys as a window does: a character comes as a key and then as text.
func (u *user) press(keys ...string) *user {
	for _, key := range keys {
		e := ui.Event{Action: ui.KeyDown}
		e.Key, e.Shift = strings.CutPrefix(key, "Shift+")
		if e.Key, e.Ctrl = strings.CutPrefix(e.Key, "Ctrl+"); len(key) == 1 {
			u.send(ui.Event{Action: ui.KeyDown, Key: strings.ToUpper(key)})
			e.Action = ui.Type
		}
		u.send(e)
	}
	return u
}

// at selects a shot of client 1, whatever the viewer opened on.
func (u *user) at(shot string) *user {
	u.ShowClient("1")
	return u.press("g").write("#" + shot).press("Enter")
}

func (u *user) write(text string) *user { return u.send(ui.Event{Action: ui.Type, Key: text}) }

func (u *user) drag(from, to ui.Point) *user {
	return u.send(ui.Event{Action: ui.Press, Pos: from}, ui.Event{Action: ui.Move, Pos: to}, ui.Event{Action: ui.Release, Pos: to})
}

func (u *user) clickAt(p ui.Point) *user {
	return u.send(ui.Event{Action: ui.Press, Pos: p}, ui.Event{Action: ui.Release, Pos: p})
}

func (u *user) click(text string) *user {
	u.t.Helper()
	return u.clickAt(u.find(text))
}

// choose opens the menu that shows a text, and picks from it.
func (u *user) choose(shown, option string) *user {
	u.t.Helper()
	return u.click(shown).click(option)
}

// find returns where the topmost text that starts so is.
func (u *user) find(text string) ui.Point {
	u.t.Helper()
	list := u.Draw(u.size)
	for _, op := range slices.Backward(list.Ops) {
		if op.Kind == ui.Text && strings.HasPrefix(op.Text, text) {
			return op.Points[0].Add(ui.Pt(3, -3)).Mul(list.Scale)
		}
	}
	u.t.Fatalf("%q is not on the screen:\n%s", text, u.text())
	return ui.Point{}
}

func (u *user) text() string {
	var all []string
	for _, op := range u.Draw(u.size).Ops {
		if op.Kind == ui.Text {
			all = append(all, op.Text)
		}
	}
	return strings.Join(all, " ")
}

func (u *user) sees(texts ...string) *user {
	u.t.Helper()
	for _, want := range texts {
		want, absent := strings.CutPrefix(want, "no: ")
		if strings.Contains(u.text(), want) == absent {
			u.t.Fatalf("on the screen, %q should be absent: %v\n%s", want, absent, u.text())
		}
	}
	return u
}

// picture returns a copy of the draw list.
func (u *user) picture() []ui.Op {
	ops := slices.Clone(u.Draw(u.size).Ops)
	for i := range ops {
		ops[i].Points = slices.Clone(ops[i].Points)
	}
	return ops
}

// discs returns the filled circles that are larger than a mark: the entities as drawn.
func (u *user) discs() []ui.Op {
	return slices.DeleteFunc(u.picture(), func(op ui.Op) bool { return op.Kind != ui.Circle || op.Width > 0 || op.Radius <= 6 || op.Color.A < 255 })
}

// solids returns copies of the pictures that have depth, from left to right.
func (u *user) solids() (images []*image.RGBA) {
	for _, op := range u.Draw(u.size).Ops {
		if op.Kind == ui.Image {
			copied := *op.Bitmap.Image
			copied.Pix = slices.Clone(copied.Pix)
			images = append(images, &copied)
		}
	}
	return images
}

// in picks a projection.
func (u *user) in(projection string) *user {
	must(0, u.Project(projection))
	return u
}

// pixelsOf counts those of a hue in the first picture with depth.
func (u *user) pixelsOf(hue func(r, g, b int) bool) (count int) {
	for p := range slices.Chunk(u.solids()[0].Pix, 4) {
		if hue(int(p[0]), int(p[1]), int(p[2])) {
			count++
		}
	}
	return count
}

func blue(r, _, b int) bool { return b > 2*r+40 }
func gold(r, _, b int) bool { return r > b+50 }
