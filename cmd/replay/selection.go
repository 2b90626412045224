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
	client, shot string
	at, from, to moment
}

func (s *selection) addClient(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.client, "client", "", "the client, by its ID")
}

func (s *selection) addShot(cmd *cobra.Command) {
	s.addClient(cmd)
	cmd.Flags().StringVar(&s.shot, "shot", "", "the shot, by its number; a clip or report of one shot needs none")
}

func (s *selection) addAt(cmd *cobra.Command) {
	cmd.Flags().Var(&s.at, "at", "the moment to show, such as 8.3 or 1:02.5, or +5 from the start")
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

// find returns the one shot that is meant.
func (s *selection) find(shots []*explain.Shot) (*explain.Shot, error) {
	shots = slices.DeleteFunc(slices.Clone(shots), func(shot *explain.Shot) bool { return !s.wants(shot.Client) })
	var found []*explain.Shot
	var clients []string
	for _, shot := range shots {
		if shot.ID.String() == s.shot || s.shot == "" && len(shots) == 1 {
			found, clients = append(found, shot), append(clients, shot.Client.String())
		}
	}
	slices.Sort(clients)
	switch clients = slices.Compact(clients); {
	case len(found) > 1 && len(clients) == 1:
		return nil, fmt.Errorf("client %s gave %d shots the number %s: clip the one you want by its time, with --from and --to", clients[0], len(found), s.shot)
	case len(clients) == 1:
		return found[0], nil
	case len(clients) > 1:
		return nil, fmt.Errorf("clients %s each have a shot %s: pick one with --client", strings.Join(clients, ", "), s.shot)
	case len(shots) == 0 && s.client != "":
		return nil, fmt.Errorf("there is no shot of client %s", s.client)
	case len(shots) == 0:
		return nil, errors.New("there are no shots")
	case s.shot == "":
		return nil, errors.New("pick a shot with --shot (replay shots lists them)")
	}
	return nil, fmt.Errorf("there is no shot %s among the %d (replay shots lists them)", s.shot, len(shots))
}

// findIn reads a recording to its end for the one shot that is meant.
func (s *selection) findIn(r *record.Reader) (*explain.Shot, error) {
	shots, err := explain.Shots(r)
	if err != nil {
		return nil, err
	}
	shot, err := s.find(shots)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Name(), err)
	}
	return shot, nil
}

// aim turns a viewer to what was picked.
func (s *selection) aim(v *view.Viewer) error {
	if s.client != "" && !v.ShowClient(s.client) {
		return fmt.Errorf("there is no client %s (replay info lists them)", s.client)
	}
	if s.shot != "" {
		shot, err := s.find(v.Shots())
		if err != nil {
			return err
		}
		v.Select(shot)
	}
	start, end := v.Span()
	if at := cmp.Or(s.at.in(start), s.from.in(start)); at.Set {
		if s.at.given && (at.Value < start-time.Second || at.Value > end) {
			return fmt.Errorf("there is nothing at %s: %s", explain.Clock(at.Value), runsFrom(start, end))
		}
		v.GoTo(at.Value)
	}
	return nil
}
