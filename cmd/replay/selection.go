package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view"
)

// moment is a flag for a time on the recording's clock.
type moment struct{ record.Opt[time.Duration] }

func (m *moment) Set(text string) error {
	t, err := explain.ParseClock(text)
	m.Opt = record.Some(t)
	return err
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
	cmd.Flags().Var(&s.at, "at", "the moment to show, such as 8.3 or 1:02.5")
}

func (s *selection) addRange(cmd *cobra.Command) {
	cmd.Flags().Var(&s.from, "from", "the start of a range of time")
	cmd.Flags().Var(&s.to, "to", "the end of a range of time")
}

func (s *selection) hasRange() bool { return s.from.Opt.Set || s.to.Opt.Set }

// span returns the range asked for, within a recording.
func (s *selection) span(r *record.Reader) (from, to time.Duration, err error) {
	start, end, err := r.Span()
	if from, to = max(start, s.from.Or(start)), min(end, s.to.Or(end)); err == nil && from >= to {
		err = fmt.Errorf("the range is empty: %s runs from %s to %s", r.Name(), explain.Clock(start), explain.Clock(end))
	}
	return from, to, err
}

func (s *selection) wants(client record.ID) bool {
	return s.client == "" || client.String() == s.client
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
	if at := cmp.Or(s.at.Opt, s.from.Opt); at.Set {
		if start, end := v.Span(); s.at.Opt.Set && (at.Value < min(start, 0) || at.Value > end) {
			return fmt.Errorf("--at %s is outside the recording, which runs from %s to %s", explain.Clock(at.Value), explain.Clock(start), explain.Clock(end))
		}
		v.GoTo(at.Value)
	}
	return nil
}
