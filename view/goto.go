package view

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view/internal/model"
)

func (v *Viewer) askWhere() {
	hints := []string{"8.3", "1:02.5", "+5 from the start", "t500"}
	for _, l := range v.model.ListsInUse() {
		hints = append(hints, l.Kind.Name+" "+explain.Printable(l.All[0].Number))
	}
	v.prompt = &prompt{title: v.model.Reword("Go to a time, a tick or an incident"), hint: "Such as " + strings.Join(hints, ", "), accept: v.goWhere}
}

// goWhere takes a time, "t500" for a tick, "#12" for an incident of any kind, or a kind and a number.
func (v *Viewer) goWhere(text string) error {
	if number, ok := strings.CutPrefix(text, "#"); ok && number != "" {
		return v.goToIncident(number, append([]*model.List{v.lists.Nearest()}, v.model.Lists...))
	}
	noun, number, _ := strings.Cut(text, " ")
	if noun = strings.ToLower(noun); noun == "input" { // as a correction's row has it
		noun = explain.CorrectionKind.Name
	}
	for _, l := range v.model.Lists {
		if l.Kind.Name == noun {
			return v.goToIncident(strings.TrimLeft(number, " #"), []*model.List{l})
		}
	}
	if number, ok := strings.CutPrefix(text, "t"); ok {
		tick, err := strconv.ParseInt(strings.TrimLeft(number, "ick "), 10, 64)
		if err != nil || !v.goToTick(tick) {
			return errors.New(v.model.Reword("the recording has no such tick"))
		}
		return nil
	}
	text, relative := strings.CutPrefix(text, "+")
	t, err := explain.ParseClock(text)
	if relative {
		t += v.model.Load.Start
	}
	if err == nil {
		v.model.MoveTo(model.Cursor{T: t})
	}
	return err
}

// goToIncident selects one with a number, from the first of some lists that has it. The chosen client's come before any other's.
func (v *Viewer) goToIncident(number string, lists []*model.List) error {
	for _, l := range lists {
		if t, err := explain.ParseClock(number); err == nil && l.Kind.ByTime && len(lists) == 1 && len(l.Listed) > 0 {
			v.SelectIncident(slices.MinFunc(l.Listed, func(a, b *incident.Incident) int { return cmp.Compare((a.T - t).Abs(), (b.T - t).Abs()) }))
			return nil
		}
		found := slices.DeleteFunc(slices.Clone(l.All), func(in *incident.Incident) bool { return !hasNumber(in, number) })
		if len(found) == 0 {
			continue
		}
		own := slices.IndexFunc(found, func(in *incident.Incident) bool { return in.Client == v.model.Client })
		place := Place{Client: found[max(0, own)].Client.String(), SideBySide: v.world.Split}
		place.Pick(l.Kind.Name, number)
		return v.Show(place)
	}
	return fmt.Errorf("the recording has no %s %s", lists[0].Kind.Name, number)
}

// goToTick moves to the first tick that has a number, and reports whether there is one.
// Without a server, that is when the chosen peer drew it.
func (v *Viewer) goToTick(tick int64) bool {
	if drawn := v.model.Lanes().WhenDrawn(tick); drawn.Set && v.model.Index.Serverless() {
		v.model.MoveTo(model.Cursor{T: drawn.Value})
		return true
	}
	i := v.model.Index.FindTick(tick)
	if i >= 0 {
		t, after := v.model.Index.TickTimes.CursorAt(i)
		v.model.MoveTo(model.Cursor{T: t, TicksAfter: after})
	}
	return i >= 0
}
