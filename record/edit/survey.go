package edit

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/steps"
	"github.com/hindsight/hindsight/record/internal/tickline"
)

// survey is what one file says about time. A tick's number and a shot's may come round again, so each has a list.
type survey struct {
	Input
	respell   record.Mapping
	spellings spellings
	ticks     map[int64][]sighting
	snapshots []sighting // or the frames, if the file has no snapshot
	shots     map[shotKey][]time.Duration
	verdicts  map[shotKey][]time.Duration // when the shot arrived, at the latest
	clients   map[record.ID]bool
	keys      []shotKey // of shots, in order
	meshes    []record.Custom
	stepped   []stepped // by a peer of a rollback game, in order

	ticksRepeat, shotsRepeat bool

	frames      []sighting    // until the first snapshot
	byFrames    bool          // they stand in for the snapshots
	steps       []step        // that have been taken out of the times
	leaps       leaps         // since the last snapshot
	firstClient record.ID     // the lowest of its own
	count       int           // of its events
	plays       bool          // it has a shot, a move or a correction
	end         time.Duration // the time of its last event
}

// sighting is a tick or a snapshot, with one of its entities as a fingerprint.
type sighting struct {
	tick  int64
	t     time.Duration
	id    record.ID
	part  string
	pos   geom.Vec
	size  float64
	leaps leaps // since the one before
}

// sight picks the entity by the tick, so that both sides mostly pick the same, and not always a still one.
// Of a character it takes the largest part, against which quantising weighs least.
func sight(t time.Duration, tick int64, entities []record.Entity) sighting {
	s, best := sighting{tick: tick, t: t}, uint64(0)
	for i := range entities {
		e, rank := &entities[i], uint64(tick)
		shape, solid := e.Shape()
		if !solid {
			continue
		}
		for _, c := range []byte(e.ID.String()) {
			rank = (rank ^ uint64(c)) * 0x9e3779b97f4a7c15
		}
		size := shape.Radius + shape.Capsule.Len() + shape.Box.Len()
		if e.Part() == "" {
			size = shape.Size()
		}
		if rank > best || rank == best && size > s.size {
			s.id, s.part, s.pos, s.size, best = e.ID, e.Part(), e.Pos, size, rank
		}
	}
	return s
}

func surveyOf(in Input, respell record.Mapping, jumps []step) (*survey, error) {
	s := &survey{
		Input: in, respell: respell, steps: jumps, spellings: spellings{}, ticks: map[int64][]sighting{}, clients: map[record.ID]bool{},
		shots: map[shotKey][]time.Duration{}, verdicts: map[shotKey][]time.Duration{},
	}
	line := tickline.New(in.Session())
	steady := steadier{ahead: jumps}
	err := scan(in.Reader, func(event record.Event) {
		event = steady.apply(event)
		if respell.ID != nil {
			event = respell.Apply(event)
		}
		line.Add(event)
		s.ticksRepeat = s.ticksRepeat || line.Number(line.Now()) != line.Now()
		if tellsTime(event) {
			s.addTime(event.Time())
		}
		s.add(event)
	})
	if len(s.snapshots) == 0 {
		s.snapshots = s.frames
		s.byFrames = true
	}
	s.frames = nil
	return s, err
}

func (s *survey) addTime(t time.Duration) {
	if s.count > 0 {
		s.leaps.add(leap{s.end, t})
	}
	s.count++
	s.end = t
}

// received is sight for what a client had of a tick.
func (s *survey) received(t time.Duration, tick int64, entities []record.Entity) sighting {
	got := sight(t, tick, entities)
	got.leaps = s.leaps
	s.leaps = leaps{}
	return got
}

func (s *survey) seeClient(id record.ID) {
	s.spellings.see("client", id)
	if s.firstClient.IsZero() || id.Compare(s.firstClient) < 0 {
		s.firstClient = id
	}
}

func (s *survey) add(event record.Event) {
	switch e := event.(type) {
	case record.Tick:
		s.seeEntities(e.Entities)
		s.ticks[e.Tick] = append(s.ticks[e.Tick], sight(e.T, e.Tick, e.Entities))
	case record.Snapshot:
		s.seeClient(e.Client)
		s.seeEntities(e.Entities)
		s.snapshots = append(s.snapshots, s.received(e.T, e.Tick, e.Entities))
		s.clients[e.Client] = true
	case record.Frame:
		// A tick is not drawn before the server has stepped it, so a frame bounds the offset as a snapshot does, only less tightly.
		if len(s.snapshots) == 0 && math.Abs(e.RenderTick) < 1<<62 {
			s.seeClient(e.Client)
			s.seeEntities(e.Entities)
			s.frames = append(s.frames, s.received(e.T, int64(math.Floor(e.RenderTick)), e.Entities))
		}
	case record.Shot:
		s.plays = true
		s.seeClient(e.Client)
		s.spellings.see("shot", e.Shot)
		s.spellings.see("shooter", e.Shooter)
		s.note(s.shots, shotKey{client: e.Client, shot: e.Shot}, e.T)
		s.clients[e.Client] = true
	case record.Verdict:
		s.spellings.see("client", e.Client)
		s.spellings.see("shot", e.Shot)
		s.note(s.verdicts, shotKey{client: e.Client, shot: e.Shot}, e.Received.Or(e.T))
	case record.Custom:
		if isMesh(e) {
			s.meshes = append(s.meshes, e)
		} else if e.Known() == "move" || e.Known() == "correction" {
			s.plays = true
			s.seeClient(e.Client)
		} else if step, ok := steps.Read(e); ok && !step.IsLoad {
			s.addStep(&step)
		}
	}
}

func (s *survey) seeEntities(entities []record.Entity) {
	if len(entities) > 0 {
		s.spellings.see("id", entities[0].ID)
		s.spellings.see("id", entities[len(entities)-1].ID)
	}
}

// note keeps only the first of a shot's pellets, and of its verdicts.
func (s *survey) note(times map[shotKey][]time.Duration, key shotKey, t time.Duration) {
	before := times[key]
	if len(before) > 0 && (t-before[len(before)-1]).Abs() <= sameMoment {
		return
	}
	times[key] = append(before, t)
	s.shotsRepeat = s.shotsRepeat || len(before) > 0
}

// matching is a client's snapshots paired with the server's ticks.
type matching struct {
	down            []passage
	leaps           []leaps // of the client's time, before each of down
	agree, disagree int     // of the fingerprints that could be compared
}

func (m *matching) add(got, sent sighting) {
	m.down = append(m.down, passage{got.t, sent.t})
	m.leaps = append(m.leaps, got.leaps)
	switch {
	case got.id != sent.id || got.part != sent.part || got.id.IsZero():
	case got.pos.Dist(sent.pos) <= sent.size: // generous, for games that quantise
		m.agree++
	default:
		m.disagree++
	}
}

// offsetAt returns about what must be added to a time of the client's.
func (m *matching) offsetAt(t time.Duration) time.Duration {
	i := sort.Search(len(m.down)-1, func(i int) bool { return m.down[i].client >= t })
	return m.down[i].server - m.down[i].client
}

// nearest returns the item whose time is nearest to t. The items are in order, and there is at least one.
func nearest[T any](items []T, at func(T) time.Duration, t time.Duration) T {
	i := sort.Search(len(items)-1, func(i int) bool { return at(items[i]) >= t })
	if i > 0 && t-at(items[i-1]) < at(items[i])-t {
		i--
	}
	return items[i]
}

// follow pairs every stride-th snapshot, from one pair outward in both directions. Each goes with
// the tick of its number that keeps the offset of the clocks steady, so that drift is followed too.
func (s *survey) follow(snapshots []sighting, anchor int, sent sighting, stride int) matching {
	var m matching
	for _, step := range []int{-stride, stride} {
		last := passage{snapshots[anchor].t, sent.t}
		for i := anchor + min(step, 0); i >= 0 && i < len(snapshots); i += step {
			got := snapshots[i]
			if len(s.ticks[got.tick]) == 0 {
				continue
			}
			elapsed := got.t - last.client
			tick := nearest(s.ticks[got.tick], func(x sighting) time.Duration { return x.t }, last.server+elapsed)
			if (tick.t - last.server - elapsed).Abs() <= sameMoment+time.Duration(maxDrift*float64(elapsed.Abs())) {
				m.add(got, tick)
				last = passage{got.t, tick.t}
			}
		}
		if step < 0 {
			slices.Reverse(m.down)
			slices.Reverse(m.leaps)
		}
	}
	return m
}

var (
	errNoCommonTick = errors.New("none of its snapshots or frames is of a tick that the server recorded")
	errUnsteady     = errors.New("on any steady clock, some of its shots would be judged before they were fired")
)

// otherMatch is the error for a file that is shown to be from another match.
type otherMatch struct{ error }

// match pairs a client's snapshots with the server's ticks. Where numbers repeat, it tries a few
// snapshots in every round, and takes the round in which the most snapshots and shots fit.
func (s *survey) match(client *survey) (matching, error) {
	known := slices.DeleteFunc(slices.Clone(client.snapshots), func(got sighting) bool { return s.ticks[got.tick] == nil })
	if len(known) == 0 {
		return matching{}, errNoCommonTick
	}
	if !s.ticksRepeat && !client.ticksRepeat {
		var m matching
		for _, got := range known {
			sent := s.ticks[got.tick]
			m.add(got, sent[len(sent)-1])
		}
		return m, nil
	}

	const anchors, samples = 5, 1024
	stride := 1 + len(known)/samples
	var best matching
	var bestSent sighting
	bestAnchor, bestScore, tied := 0, math.MinInt, false
	for n := range anchors {
		anchor := (len(known) - 1) * n / (anchors - 1) / stride * stride
		for _, sent := range s.ticks[known[anchor].tick] {
			m := s.follow(known, anchor, sent, stride)
			score := len(m.down) + m.agree - 4*m.disagree + len(s.pairShots(client, &m, samples))
			if score > bestScore {
				best, bestAnchor, bestSent, bestScore, tied = m, anchor, sent, score, false
			} else if at := known[anchor].t; score == bestScore && (m.offsetAt(at)-best.offsetAt(at)).Abs() > sameMoment {
				tied = true
			}
		}
	}
	if tied {
		return matching{}, errors.New("the ticks' numbers repeat, and its snapshots fit several of the server's rounds equally well")
	}
	return s.follow(known, bestAnchor, bestSent, 1), nil
}

// pairShots returns the way up of the client's shots: of all, or of the first of them by number.
func (s *survey) pairShots(client *survey, m *matching, most int) (up []passage) {
	repeats := s.shotsRepeat || client.shotsRepeat || s.ticksRepeat || client.ticksRepeat
	for _, key := range client.shotKeys()[:min(most, len(client.shots))] {
		arrivals := s.verdicts[key]
		if arrivals == nil {
			continue
		}
		for _, fired := range client.shots[key] {
			due := fired + m.offsetAt(fired)
			arrived := nearest(arrivals, func(t time.Duration) time.Duration { return t }, due)
			if !repeats || arrived >= due-sameMoment/4 && arrived <= due+2*sameMoment {
				up = append(up, passage{fired, arrived})
			}
		}
	}
	return up
}

func (s *survey) shotKeys() []shotKey {
	if s.keys == nil {
		s.keys = slices.SortedFunc(maps.Keys(s.shots), func(a, b shotKey) int {
			return cmp.Or(a.shot.Compare(b.shot), a.client.Compare(b.client))
		})
	}
	return s.keys
}

// namesSameMatch reports whether both files name a match, and the same one.
func (s *survey) namesSameMatch(client *survey) bool {
	ours := s.Session().Match
	return !ours.IsZero() && ours.String() == client.Session().Match.String()
}

func (s *survey) align(client *survey) (Alignment, error) {
	if err := s.isSameGame(client); err != nil {
		return Alignment{}, err
	}
	m, err := s.match(client)
	if err != nil {
		return Alignment{}, err
	}
	if !s.namesSameMatch(client) && 4*m.disagree > m.agree {
		return Alignment{}, otherMatch{fmt.Errorf("%d of %d snapshots or frames compared put an entity elsewhere than the server's tick does", m.disagree, m.agree+m.disagree)}
	}
	a := align(m.down, s.pairShots(client, &m, math.MaxInt))
	if client.byFrames {
		a.Frames = a.Snapshots
		a.Snapshots = 0
	}
	if a.Within.Value.Seconds() < -2/s.Session().TickRate {
		return a, errUnsteady
	}
	a.Within.Value = a.Within.Value.Abs()
	return a, nil
}
