package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

func catCommand() *cobra.Command {
	return &cobra.Command{
		Use: "cat FILE", Short: "Print every event as a JSON Lines trace", Args: cli.Args(1, 1),
		Example: `  replay cat match.hsr | jq 'select(.type == "verdict")'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return withFile(cmd, args[0], func(r *record.Reader) error {
				// Only whole lines are written, so that Ctrl-C leaves no half of one.
				p := printer{out: cmd.OutOrStdout()}
				lines := append(record.AppendJSON(nil, r.Session()), '\n')
				for e := range r.Events() {
					lines = append(record.AppendJSON(lines, e), '\n')
					if len(lines) >= 1<<16 {
						_, _ = p.Write(lines) // p keeps the error
						lines = lines[:0]
					}
					if p.err != nil {
						break
					}
				}
				_, _ = p.Write(lines)
				return cmp.Or(p.err, r.Err())
			})
		},
	}
}

type contents struct {
	File     string         `json:"file"`
	Game     string         `json:"game,omitempty"`
	Build    string         `json:"build,omitempty"`
	Match    record.ID      `json:"match,omitzero"`
	Side     string         `json:"side,omitempty"`
	TickRate float64        `json:"tick_rate"`
	Start    float64        `json:"start"`
	End      float64        `json:"end"`
	Clients  []record.ID    `json:"clients"`
	Events   map[string]int `json:"events"`
	Lost     int64          `json:"events_lost"`
	Damaged  bool           `json:"damaged"`
	// Triangles counts those of the level, and ExcerptOf those of the level that they were cut from.
	Triangles int   `json:"triangles,omitempty"`
	ExcerptOf int64 `json:"excerpt_of,omitempty"`

	start, end time.Duration
}

func contentsOf(r *record.Reader) *contents {
	s, clients := r.Session(), map[record.ID]bool{}
	c := &contents{File: r.Name(), Game: s.Game, Build: s.Build, Match: s.Match, Side: s.Side, TickRate: s.TickRate, Events: map[string]int{}}
	for event := range r.Events() {
		if len(c.Events) == 0 {
			c.start, c.end = event.Time(), event.Time()
		}
		c.Events[event.Type()]++
		c.start, c.end = min(c.start, event.Time()), max(c.end, event.Time())
		switch e := event.(type) {
		case record.Snapshot:
			clients[e.Client] = true
		case record.Frame:
			clients[e.Client] = true
		case record.Shot:
			clients[e.Client] = true
		case record.Verdict:
			clients[e.Client] = true
		case record.Gap:
			c.Lost += e.Events
		case record.Custom:
			if mesh, _ := e.Mesh(); mesh != nil {
				c.Triangles += len(mesh.Triangles)
				c.ExcerptOf = max(c.ExcerptOf, mesh.ExcerptOf)
			}
		}
	}
	c.Start, c.End = c.start.Seconds(), c.end.Seconds()
	c.Clients = append([]record.ID{}, slices.SortedFunc(maps.Keys(clients), record.ID.Compare)...)
	c.Damaged = slices.ContainsFunc(r.Warnings(), func(w record.Warning) bool { return w.Damage })
	return c
}

func infoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "info FILE", Short: "Say what a file holds", Args: cli.Args(1, 1), Example: "  replay info match.hsr",
		RunE: func(cmd *cobra.Command, args []string) error {
			return withFile(cmd, args[0], func(r *record.Reader) error {
				c := contentsOf(r)
				if r.Err() != nil {
					return r.Err()
				}
				return answer(cmd, c, func(p *printer) { p.columns("", c.rows(r.Session())) })
			})
		},
	}
	cmd.Flags().Bool("json", false, "print one JSON object")
	return cmd
}

func (c *contents) rows(s record.Session) (rows [][]string) {
	row := func(name, value string) {
		if value != "" {
			rows = append(rows, []string{name, value})
		}
	}
	unit := unitOf(s.TickRate)
	span := func(name string, ticks record.Opt[float64]) {
		if ticks.Set {
			row(name, unit.say(ticks.Value))
		}
	}
	number := func(name string, o record.Opt[float64], unit string) {
		if o.Set {
			row(name, strings.TrimSpace(explain.Number(o.Value)+" "+unit))
		}
	}
	row("file", c.File)
	row("game", c.Game)
	row("build", c.Build)
	row("match", c.Match.String())
	row("side", c.Side)
	row("length", fmt.Sprintf("%s, from %s to %s", explain.Clock(c.end-c.start), explain.Clock(c.start), explain.Clock(c.end)))
	if clip := s.Clip.Value; clip.HasSubject() {
		kind, number := subjectOf(clip)
		subject := fmt.Sprintf("%s %s", kind, number)
		if !clip.Client.IsZero() {
			subject += " of client " + clip.Client.String()
		}
		row("clip", subject)
	} else if s.Clip.Set {
		row("clip", explain.Clock(clip.From)+" to "+explain.Clock(clip.To))
	}
	if explain.IsTickless(s.TickRate) {
		row("time stamps", "in steps of "+unit.say(1))
	} else {
		number("tick rate", record.Some(c.TickRate), "Hz")
	}
	span("rewind limit", s.MaxRewindTicks)
	span("interpolation", s.InterpTicks)
	number("range", s.Range, s.Units)
	var clients, events []string
	for _, id := range c.Clients {
		clients = append(clients, id.String())
	}
	for _, kind := range slices.Sorted(maps.Keys(c.Events)) {
		events = append(events, fmt.Sprint(c.Events[kind], " ", kind))
	}
	row("clients", strings.Join(clients, ", "))
	row("events", cmp.Or(strings.Join(events, ", "), "none"))
	if c.ExcerptOf > 0 {
		row("level", fmt.Sprintf("only the %d of its %d triangles that are near the shots", c.Triangles, c.ExcerptOf))
	} else if c.Triangles > 0 {
		row("level", plural(c.Triangles, "triangle"))
	}
	if c.Lost > 0 {
		row("events lost", fmt.Sprint(c.Lost))
	}
	for name, value := range s.Extra.Fields {
		row(strings.TrimSuffix(name, "_ns"), inWords(name, value))
	}
	return rows
}

// inWords turns a value of the session's into text without JSON's punctuation, such as "mode arena, network (loss 0.1)".
func inWords(name, value string) string {
	var items []string
	var list []json.RawMessage
	switch {
	case strings.HasPrefix(value, "{") && json.Valid([]byte(value)):
		for name, value := range record.Extra(value).Fields {
			items = append(items, strings.TrimSuffix(name, "_ns")+" "+asItem(name, value))
		}
	case strings.HasPrefix(value, "[") && json.Unmarshal([]byte(value), &list) == nil:
		for _, item := range list {
			items = append(items, asItem(name, record.Extra(`{"":`+string(item)+`}`).Get("")))
		}
	default:
		if n, err := strconv.ParseInt(value, 10, 64); err == nil && strings.HasSuffix(name, "_ns") {
			return time.Duration(n).String()
		}
		return value
	}
	return cmp.Or(strings.Join(items, ", "), "none")
}

// asItem is inWords for a value inside another, where a list needs brackets.
func asItem(name, value string) string {
	words := inWords(name, value)
	if words != value && strings.ContainsAny(value[:1], "{[") {
		return "(" + words + ")"
	}
	return words
}
