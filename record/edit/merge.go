package edit

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// Merge writes one server's and its clients' seekable recordings, in any order,
// to out on the server's timeline, and returns how each client's clock was aligned.
func Merge(out io.Writer, files []*record.Reader) ([]Alignment, error) {
	var server *survey
	var clients []*survey
	owners := map[record.ID]string{}
	for _, r := range files {
		s, err := surveyOf(r)
		if err != nil {
			return nil, err
		}
		for id := range s.clients {
			if owner, taken := owners[id]; taken {
				return nil, fmt.Errorf("%s and %s both hold client %q: give each connection once", owner, r.Name(), id)
			}
			owners[id] = r.Name()
		}
		switch {
		case len(s.ticks) == 0:
			clients = append(clients, s)
		case server != nil:
			return nil, fmt.Errorf("%s and %s both hold a server's ticks: a match has one server", server.Name(), r.Name())
		default:
			server = s
		}
	}
	if server == nil {
		return nil, errors.New("none of the files holds a server's ticks")
	}

	sources, alignments := []*source{{Reader: server.Reader}}, make([]Alignment, len(clients))
	for i, client := range clients {
		var err error
		if alignments[i], err = server.align(client); err != nil {
			return nil, fmt.Errorf("%s is not from the same match as %s: %w", client.Name(), server.Name(), err)
		}
		sources = append(sources, &source{Reader: client.Reader, clock: alignments[i]})
	}

	session := server.Session()
	session.Side, session.Rules, session.Clip = "", "", record.Opt[record.Clip]{} // no one process made it
	for i, client := range clients {
		s := client.Session()
		session.InterpTicks, session.MaxRewindTicks = cmp.Or(session.InterpTicks, s.InterpTicks), cmp.Or(session.MaxRewindTicks, s.MaxRewindTicks)
		session.Range, session.Bounds, session.Units = cmp.Or(session.Range, s.Range), cmp.Or(session.Bounds, s.Bounds), cmp.Or(session.Units, s.Units)
		alignments[i].OtherScenery = len(s.Scenery) > 0 && !record.Equal(record.Tick{Entities: s.Scenery}, record.Tick{Entities: session.Scenery})
	}
	w, err := record.NewWriter(out, session, record.Lossless())
	if err != nil {
		return nil, err
	}
	err = interleave(w, sources)
	return alignments, cmp.Or(w.Close(), err)
}

// survey is what one file says about time.
type survey struct {
	*record.Reader
	ticks     map[int64]sighting
	snapshots []sighting
	shots     map[shotKey]time.Duration
	verdicts  map[shotKey]time.Duration // when the shot arrived, at the latest
	clients   map[record.ID]bool
}

// sighting is a tick or a snapshot, with one of its entities as a fingerprint.
type sighting struct {
	tick int64
	t    time.Duration
	id   record.ID
	pos  geom.Vec
	size float64
}

// sight picks the entity by the tick, so that both sides mostly pick the same, and not always a still one.
func sight(t time.Duration, tick int64, entities []record.Entity) sighting {
	s, best := sighting{tick: tick, t: t}, uint64(0)
	for i := range entities {
		e, rank := &entities[i], uint64(tick)
		for _, c := range []byte(e.ID.String()) {
			rank = (rank ^ uint64(c)) * 0x9e3779b97f4a7c15
		}
		if shape, solid := e.Shape(); solid && rank >= best {
			s.id, s.pos, s.size, best = e.ID, e.Pos, shape.Size(), rank
		}
	}
	return s
}

func surveyOf(r *record.Reader) (*survey, error) {
	s := &survey{
		Reader: r, ticks: map[int64]sighting{}, shots: map[shotKey]time.Duration{},
		verdicts: map[shotKey]time.Duration{}, clients: map[record.ID]bool{},
	}
	return s, scan(r, func(event record.Event) {
		switch e := event.(type) {
		case record.Tick:
			s.ticks[e.Tick] = sight(e.T, e.Tick, e.Entities)
		case record.Snapshot:
			s.snapshots, s.clients[e.Client] = append(s.snapshots, sight(e.T, e.Tick, e.Entities)), true
		case record.Shot:
			s.shots[shotKey{e.Client, e.Shot}], s.clients[e.Client] = e.T, true
		case record.Verdict:
			if _, again := s.verdicts[shotKey{e.Client, e.Shot}]; !again {
				s.verdicts[shotKey{e.Client, e.Shot}] = e.Received.Or(e.T)
			}
		}
	})
}

func (s *survey) align(client *survey) (Alignment, error) {
	ours, theirs := s.Session(), client.Session()
	named := !ours.Match.IsZero() && !theirs.Match.IsZero()
	switch {
	case named && ours.Match != theirs.Match:
		return Alignment{}, fmt.Errorf("its match is %q, not %q", theirs.Match, ours.Match)
	case math.Abs(ours.TickRate/theirs.TickRate-1) > 1e-3:
		return Alignment{}, fmt.Errorf("its tick rate is %g, not %g", theirs.TickRate, ours.TickRate)
	}

	var down, up []passage
	agree, disagree := 0, 0
	for _, got := range client.snapshots {
		sent, ok := s.ticks[got.tick]
		if !ok {
			continue
		}
		if down = append(down, passage{got.t, sent.t}); got.id != sent.id || got.id.IsZero() {
			continue
		}
		if got.pos.Dist(sent.pos) <= sent.size { // generous, for games that quantise
			agree++
		} else {
			disagree++
		}
	}
	for key, fired := range client.shots {
		if arrived, ok := s.verdicts[key]; ok {
			up = append(up, passage{fired, arrived})
		}
	}
	switch {
	case len(down) == 0:
		return Alignment{}, errors.New("none of its snapshots is of a tick that the server recorded")
	case !named && 4*disagree > agree:
		return Alignment{}, fmt.Errorf("%d of %d snapshots compared put an entity elsewhere than the server's tick does", disagree, agree+disagree)
	}
	a := align(down, up)
	if a.Name = client.Name(); a.Within.Value.Seconds() < -2/ours.TickRate {
		return a, errors.New("on any steady clock, some of its shots would be judged before they were fired")
	}
	a.Within.Value = a.Within.Value.Abs()
	return a, nil
}

// source is a file being merged, with its next event on the server's clock.
type source struct {
	*record.Reader
	clock Alignment
	head  record.Event
	begun bool
}

func (s *source) advance() error {
	e, err := s.Next()
	if s.head = nil; err == nil {
		s.head = record.Mapping{Time: s.clock.apply}.Apply(e)
	}
	return s.Err()
}

// interleave keeps each file's own order, which is what ties a shot to its frame.
func interleave(w *record.Writer, sources []*source) error {
	for _, s := range sources {
		if err := cmp.Or(s.Seek(math.MinInt64), s.advance()); err != nil {
			return err
		}
	}
	for {
		var first *source
		for _, s := range sources {
			if s.head != nil && (first == nil || s.head.Time() < first.head.Time()) {
				first = s
			}
		}
		if first == nil {
			return nil
		}
		if !first.begun && first != sources[0] { // there is room for only one session, but nothing is to be lost
			session := `{"session":` + string(record.AppendJSON(nil, first.Session())) + `}`
			w.Write(record.Custom{T: first.head.Time(), Name: "merged", Extra: record.Extra(session)})
		}
		first.begun = true
		w.Write(first.head)
		if err := first.advance(); err != nil {
			return err
		}
	}
}
