package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view"
)

// moment is a flag for a time on the recording's clock or, after a plus, from its start.
type moment struct {
	t               time.Duration
	given, relative bool
}

func (m *moment) Set(text string) (err error) {
	text, m.relative = strings.CutPrefix(text, "+")
	m.t, err = explain.ParseClock(text)
	m.given = true
	return err
}

// in returns the time in a recording that starts at start.
func (m *moment) in(start time.Duration) record.Opt[time.Duration] {
	if m.relative {
		return record.Some(start + m.t)
	}
	return record.Opt[time.Duration]{Value: m.t, Set: m.given}
}

func runsFrom(start, end time.Duration) string {
	return fmt.Sprintf("the recording runs from %s to %s (a time such as +5 counts from its start)", explain.Clock(start), explain.Clock(end))
}

func (*moment) String() string { return "" }
func (*moment) Type() string   { return "time" }

// selection is the flags that pick a client, an incident or a time.
type selection struct {
	client string
	// kind is that whose flag was given, or nil, and number is that flag's value.
	kind           *incident.Kind
	number, pellet string
	at, from, to   moment
	round          int // 0 if none was given

	leftOut int // how many incidents findIn did not keep, since they cannot be meant
}

// numberFlag is the flag, named after a kind, that picks an incident of that kind by its number.
type numberFlag struct {
	pick *selection
	kind *incident.Kind
}

func (f numberFlag) Set(number string) error {
	if number != "" {
		f.pick.kind, f.pick.number = f.kind, number
	}
	return nil
}

func (numberFlag) String() string { return "" }
func (numberFlag) Type() string   { return "string" }

func (s *selection) addClient(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.client, "client", "", "the client, by its ID")
}

// addIncident adds the flags that pick one incident: a flag for each kind, --pellet and --client.
func (s *selection) addIncident(cmd *cobra.Command) {
	s.addClient(cmd)
	cmd.Flags().Var(numberFlag{s, explain.ShotKind}, "shot", "the shot, by its number; a clip or report of one shot needs none")
	cmd.Flags().StringVar(&s.pellet, "pellet", "", "one pellet of that shot, by its number")
	var others []string
	for _, kind := range explain.Kinds() {
		by := "number"
		switch {
		case kind == explain.ShotKind:
			continue
		case kind == explain.CorrectionKind:
			by = "input"
		case kind.ByTime:
			by = "`time`"
		}
		cmd.Flags().Var(numberFlag{s, kind}, kind.Name, "a "+kind.Name+" in place of a shot, by its "+by)
		others = append(others, kind.Name)
	}
	cmd.MarkFlagsMutuallyExclusive(append(others, "shot")...)
	cmd.MarkFlagsMutuallyExclusive(append(others, "pellet")...)
}

func (s *selection) addAt(cmd *cobra.Command) {
	cmd.Flags().Var(&s.at, "at", "the moment to show, such as 8.3 or 1:02.5, or +5 from the start")
	cmd.Flags().IntVar(&s.round, "round", 0, "where t starts again, the round to show, counting from 1")
}

// addNear is addAt for a command that has no other use for a time.
func (s *selection) addNear(cmd *cobra.Command) {
	cmd.Flags().Var(&s.at, "at", "of several shots or corrections with that number, the one nearest to this time")
}

func (s *selection) addRange(cmd *cobra.Command) {
	cmd.Flags().Var(&s.from, "from", "the start of a range of time")
	cmd.Flags().Var(&s.to, "to", "the end of a range of time")
}

func (s *selection) hasRange() bool { return s.from.given || s.to.given }

// span returns the range asked for, within a recording.
func (s *selection) span(r *record.Reader) (from, to time.Duration, err error) {
	start, end, err := r.Span()
	if from, to = max(start, s.from.in(start).Or(start)), min(end, s.to.in(start).Or(end)); err == nil && from >= to {
		err = errors.New("the range is empty: " + runsFrom(start, end))
	}
	return from, to, err
}

func (s *selection) wants(client record.ID) bool {
	return s.client == "" || client.String() == s.client
}

// warnIfNone keeps a mistyped client from looking like a clean result.
func (s *selection) warnIfNone(cmd *cobra.Command, path string, found int, what string) {
	if s.client != "" && found == 0 {
		cli.Say(cmd, "warning: %s has %s client %s", path, what, s.client)
	}
}

// incidentsIn returns a viewer's incidents of the kind that was picked, and of the round if one was.
func (s *selection) incidentsIn(v *view.Viewer) []*incident.Incident {
	return slices.DeleteFunc(slices.Clone(v.Incidents(s.kind)), func(in *incident.Incident) bool {
		return s.round > 0 && v.RoundOf(in) != s.round
	})
}

// aim turns a viewer to what was picked.
func (s *selection) aim(v *view.Viewer) error {
	if s.client != "" && !v.ShowClient(s.client) {
		return fmt.Errorf("there is no client %s (replay info lists them)", s.client)
	}
	start, end := v.Span()
	place := view.Place{Round: s.round}
	if s.number+s.pellet != "" {
		s.kind = cmp.Or(s.kind, explain.ShotKind)
		found, err := s.find(s.incidentsIn(v), start)
		if err != nil && s.round == 0 && v.Place().Round > 0 {
			return fmt.Errorf("%w (t starts again in this recording, and --round picks a round)", err)
		}
		if err != nil {
			return err
		}
		v.SelectIncident(found.Incident)
		place.Round = v.RoundOf(found.Incident)
	}
	if at := cmp.Or(s.at.in(start), s.from.in(start)); at.Set {
		if s.at.given && (at.Value < start-time.Second || at.Value > end) {
			return fmt.Errorf("there is nothing at %s: %s", explain.Clock(at.Value), runsFrom(start, end))
		}
		place.At = at
	}
	return v.Show(place)
}
