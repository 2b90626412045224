package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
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

// selection is the flags that pick a client, a shot or a time.
type selection struct {
	client, shot, pellet, correction string
	at, from, to                     moment

	shotsLeftOut, correctionsLeftOut int // of the lists to pick from, since they cannot be meant
}

func (s *selection) addClient(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.client, "client", "", "the client, by its ID")
}

func (s *selection) addShot(cmd *cobra.Command) {
	s.addClient(cmd)
	cmd.Flags().StringVar(&s.shot, "shot", "", "the shot, by its number; a clip or report of one shot needs none")
	cmd.Flags().StringVar(&s.pellet, "pellet", "", "one pellet of that shot, by its number")
	cmd.Flags().StringVar(&s.correction, "correction", "", "a correction in place of a shot, by its input")
	cmd.MarkFlagsMutuallyExclusive("correction", "shot")
	cmd.MarkFlagsMutuallyExclusive("correction", "pellet")
}

func (s *selection) addAt(cmd *cobra.Command) {
	cmd.Flags().Var(&s.at, "at", "the moment to show, such as 8.3 or 1:02.5, or +5 from the start")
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

// find returns the one shot that is meant, and all of its pellets. Without --pellet, that one is the most telling.
func (s *selection) find(shots []*explain.Shot, start time.Duration) (*explain.Shot, explain.Pull, error) {
	pellets, err := s.findPull(shots, start)
	if err != nil {
		return nil, nil, err
	}
	if s.pellet == "" {
		return pellets.Telling(), pellets, nil
	}
	number, err := strconv.ParseInt(s.pellet, 10, 64)
	switch first, last := pellets[0], pellets[len(pellets)-1]; {
	case !first.Pellet.Set:
		return nil, nil, fmt.Errorf("shot %v has no pellets", first.ID)
	case err != nil || pellets.Pellet(number) == nil:
		return nil, nil, fmt.Errorf("shot %v has no pellet %s: they go from %d to %d", first.ID, s.pellet, first.Pellet.Value, last.Pellet.Value)
	}
	return pellets.Pellet(number), pellets, nil
}

func (s *selection) findPull(shots []*explain.Shot, start time.Duration) (explain.Pull, error) {
	shots = slices.DeleteFunc(slices.Clone(shots), func(shot *explain.Shot) bool { return !s.wants(shot.Client) })
	switch {
	case len(shots) == 0 && s.client != "":
		return nil, fmt.Errorf("there is no shot of client %s", s.client)
	case len(shots) == 0:
		return nil, errors.New("there are no shots")
	case s.shot == "" && len(explain.PullOf(shots, shots[0])) == len(shots):
		return shots, nil
	case s.shot == "":
		return nil, errors.New("pick a shot with --shot (replay shots lists them)")
	}

	found := s.numbered(shots)
	if players := slices.DeleteFunc(slices.Clone(found), func(shot *explain.Shot) bool { return shot.Cause == explain.Bot }); len(players) > 0 {
		found = players
	}
	var clients, times []string
	for _, shot := range found {
		clients = append(clients, shot.Client.String())
		times = append(times, explain.Clock(shot.Time()))
	}
	slices.Sort(clients)
	clients = slices.Compact(clients)
	switch at := s.at.in(start); {
	case len(found) == 0:
		return nil, fmt.Errorf("there is no shot %s among the %d (replay shots lists them)", s.shot, len(shots)+s.shotsLeftOut)
	case len(clients) > 1:
		return nil, fmt.Errorf("clients %s each have a shot %s: pick one with --client", strings.Join(clients, ", "), s.shot)
	case at.Set:
		nearest := slices.MinFunc(found, func(a, b *explain.Shot) int {
			return cmp.Compare((a.Time() - at.Value).Abs(), (b.Time() - at.Value).Abs())
		})
		return explain.PullOf(found, nearest), nil
	case len(explain.PullOf(found, found[0])) < len(found):
		times = slices.Compact(times)
		return nil, fmt.Errorf("client %s gave several shots the number %s, such as at %s: pick one with --at",
			clients[0], s.shot, strings.Join(times[:min(len(times), 4)], ", "))
	}
	return found, nil
}

func (s *selection) numbered(shots []*explain.Shot) []*explain.Shot {
	found := slices.DeleteFunc(slices.Clone(shots), func(shot *explain.Shot) bool { return shot.ID.String() != s.shot })
	if len(found) > 0 || s.pellet != "" {
		return found
	}
	if number, ok := strings.CutPrefix(s.shot, "#"); ok { // as the viewer lists it
		s.shot = number
		return s.numbered(shots)
	}
	// It may be a pellet as replay shots prints it: 12.3.
	i := slices.IndexFunc(shots, func(shot *explain.Shot) bool { return shot.Number() == s.shot })
	if i < 0 {
		return nil
	}
	s.shot, s.pellet = shots[i].ID.String(), fmt.Sprint(shots[i].Pellet.Value)
	return s.numbered(shots)
}

// aim turns a viewer to what was picked.
func (s *selection) aim(v *view.Viewer) error {
	if s.client != "" && !v.ShowClient(s.client) {
		return fmt.Errorf("there is no client %s (replay info lists them)", s.client)
	}
	start, end := v.Span()
	if s.shot+s.pellet != "" {
		shot, _, err := s.find(v.Shots(), start)
		if err != nil {
			return err
		}
		v.Select(shot)
	}
	if s.correction != "" {
		correction, err := s.findCorrection(v.Corrections(), start)
		if err != nil {
			return err
		}
		v.SelectCorrection(correction)
	}
	if at := cmp.Or(s.at.in(start), s.from.in(start)); at.Set {
		if s.at.given && (at.Value < start-time.Second || at.Value > end) {
			return fmt.Errorf("there is nothing at %s: %s", explain.Clock(at.Value), runsFrom(start, end))
		}
		v.GoTo(at.Value)
	}
	return nil
}
