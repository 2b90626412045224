package edit

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/tickline"
	"github.com/hindsight/hindsight/record/internal/truth"
)

// What a clip takes beyond its range, so that its shots are diagnosed as in the whole.
const (
	historyTicks    = truth.SearchTicks + 6 // before the oldest tick of a shot
	afterVerdict    = 1250 * time.Millisecond
	roundTrip       = 1500 * time.Millisecond // the most between predicting an input and hearing of it
	awaitingVerdict = 5 * time.Second         // for a shot that has none
	checkpointReach = 30 * time.Second        // back, for a checkpoint to re-simulate from
)

// extent works out which events a clip needs.
type extent struct {
	part        record.Clip
	session     record.Session
	line        *tickline.Line
	from, to    time.Duration
	latest      map[shotKey]*clippedShot // by number, of the shots that may still get a verdict
	taken       []*clippedShot           // those in the range
	clients     map[record.ID]*lastSeen
	checkpoints []time.Duration
	gaps        []record.Gap
	// take is which stretch of the recording this is, and first and last are its times.
	take        int
	first, last record.Opt[time.Duration]
	spare       bool // an earlier take has the part already
	otherTakes  bool // a later one has it too
	seekable    bool // there is only one

	hasShot, shotIsRecorded bool // the one that the clip is about: any event of it, and its firing
	hasCorrection           bool
	atCheckpoint            bool // from is the time of one
	level                   *levelExcerpt
}

type clippedShot struct {
	fired         time.Duration
	oldest        float64 // of the ticks drawn and claimed, on the line
	reach         float64
	taken, judged bool
	landed        record.Opt[time.Duration] // a projectile's impact
}

type lastSeen struct {
	frame, snapshot record.Opt[time.Duration]
	snapshotShown   record.Opt[time.Duration]    // the last before the frame
	drawn           record.Opt[float64]          // on the line
	corrected       [2]record.Opt[time.Duration] // the last correction, and the one before it
}

func newExtent(s record.Session, part record.Clip, level *levelExcerpt) *extent {
	x := &extent{part: part, session: s, level: level, line: tickline.New(s), latest: map[shotKey]*clippedShot{}, clients: map[record.ID]*lastSeen{}}
	x.from, x.to = math.MaxInt64, math.MinInt64
	return x
}

// ticks is span for no more than diagnosis holds.
func (x *extent) ticks(n float64) time.Duration { return x.span(min(n, truth.Ticks+historyTicks)) }

func (x *extent) span(n float64) time.Duration {
	if !(n > 0) {
		return 0
	}
	return time.Duration(min(n/x.session.TickRate, 3600) * 1e9)
}

func (x *extent) client(id record.ID) *lastSeen {
	if x.clients[id] == nil {
		x.clients[id] = new(lastSeen)
	}
	return x.clients[id]
}

func (x *extent) place(tick float64) float64 { return x.line.Place(tick, x.line.Now()) }

func (x *extent) inRange(t time.Duration) bool { return x.part.From <= t && t <= x.part.To }

// isAbout reports whether the clip lists a shot of its range, rather than only having its events.
func (x *extent) isAbout(client, shot record.ID) bool {
	return x.part.Shot.IsZero() && !x.part.Correction.Set || x.part.Client == client && x.part.Shot == shot
}

func (x *extent) add(event record.Event) {
	x.line.Add(event)
	x.first = record.Some(min(event.Time(), x.first.Or(event.Time())))
	x.last = record.Some(max(event.Time(), x.last.Or(event.Time())))
	switch e := event.(type) {
	case record.Gap:
		x.gaps = append(x.gaps, e)
	case record.Checkpoint:
		if len(e.Data) > 0 {
			x.checkpoints = append(x.checkpoints, e.T)
		}
	case record.Snapshot:
		x.client(e.Client).snapshot = record.Some(e.T)
	case record.Frame:
		c := x.client(e.Client)
		c.frame, c.snapshotShown, c.drawn = record.Some(e.T), c.snapshot, record.Some(x.place(e.RenderTick))
		if x.inRange(e.T) && x.level.body == 0 {
			x.level.measure(e.Entities)
		}
	case record.Shot:
		x.addShot(e)
	case record.Verdict:
		x.addVerdict(e)
	case record.Custom:
		x.level.addMesh(e)
		if impact, ok := e.Impact(); ok {
			x.addImpact(impact)
		} else if correction, ok := e.Correction(); ok {
			x.addCorrection(correction)
		}
	}
}

func (x *extent) addImpact(e record.Impact) {
	shot := x.latest[shotKey{e.Client, e.Shot, e.Pellet}]
	if shot == nil || !shot.taken || shot.landed.Set || !x.isAbout(e.Client, e.Shot) {
		return
	}
	shot.landed = record.Some(e.T)
	x.to = max(x.to, e.T+afterVerdict)
	x.addPath(e.Path)
}

func (x *extent) addPath(path []record.Waypoint) {
	for i := 1; i < len(path); i++ {
		x.addRay(path[i-1].Pos, path[i].Pos, path[i-1].Pos.Dist(path[i].Pos), record.Opt[float64]{})
	}
}

// addCorrection reaches back two corrections: the one before bounds the inputs to look at, and may have used up a push.
func (x *extent) addCorrection(e record.Correction) {
	c := x.client(e.Client)
	earlier := c.corrected[1]
	c.corrected = [2]record.Opt[time.Duration]{record.Some(e.T), c.corrected[0]}
	other := x.part.Correction.Set && (e.Client != x.part.Client || e.Input != x.part.Correction.Value)
	if !x.inRange(e.T) || !x.part.Shot.IsZero() || other {
		return
	}
	x.hasCorrection = true
	x.from = min(x.from, max(earlier.Or(math.MinInt64), e.T-truth.MoveRecall)-roundTrip)
	x.to = max(x.to, e.T+afterVerdict)
	x.addPath([]record.Waypoint{{Pos: e.From}, {Pos: e.To}})
}

func (x *extent) open(key shotKey, t time.Duration, oldest float64) *clippedShot {
	shot := &clippedShot{fired: t, oldest: oldest, reach: x.session.Range.Or(math.Inf(1)), taken: x.inRange(t)}
	x.latest[key] = shot
	if shot.taken {
		x.taken = append(x.taken, shot)
	}
	return shot
}

func (x *extent) addShot(e record.Shot) {
	c, details, claimed := x.client(e.Client), e.Details(), x.place(e.RenderTick)
	x.level.pictureOnly = x.level.pictureOnly || details.Wall.Set
	shot := x.open(shotKey{e.Client, e.Shot, details.Pellet}, e.T, min(claimed, c.drawn.Or(claimed)))
	shot.reach = e.Range.Or(shot.reach)
	if !shot.taken {
		return
	}
	x.from = min(x.from, c.frame.Or(e.T), c.snapshotShown.Or(e.T))
	if x.isAbout(e.Client, e.Shot) {
		x.hasShot, x.shotIsRecorded = true, true
		if !details.Projectile {
			x.addRay(e.Origin, e.Aim, shot.reach, details.Wall)
		}
	}
}

func (x *extent) addVerdict(e record.Verdict) {
	details, judged := e.Details(), x.place(float64(e.Tick))
	x.level.pictureOnly = x.level.pictureOnly || details.Wall.Set
	key := shotKey{e.Client, e.Shot, details.Pellet}
	shot := x.latest[key]
	// A verdict in the range may be for a number that has come round, and one long after it surely is.
	if shot == nil || shot.judged && (x.inRange(e.T) || e.T-shot.fired > awaitingVerdict) {
		shot = x.open(key, e.T, x.place(e.RenderTick.Or(float64(e.Tick))))
	}
	shot.judged = true
	if !shot.taken {
		return
	}
	oldest := shot.oldest
	if e.RewindTick.Set {
		oldest = min(oldest, x.place(e.RewindTick.Value))
	}
	x.from = min(x.from, e.T-x.ticks(judged-oldest+historyTicks))
	x.to = max(x.to, e.T+afterVerdict)
	if !x.isAbout(e.Client, e.Shot) {
		return
	}
	x.hasShot = true
	x.level.measure(e.Rewound)
	if len(details.Path) > 0 {
		flown := judged - x.place(details.Path[0].Tick) + historyTicks
		x.from = min(x.from, e.T-x.span(flown))
		x.addPath(details.Path)
	} else if e.Origin.Set && e.Aim.Set {
		x.addRay(e.Origin.Value, e.Aim.Value, shot.reach, details.Wall)
	}
}

func (x *extent) addRay(origin, aim geom.Vec, reach float64, wall record.Opt[float64]) {
	if !x.spare {
		x.level.addRay(origin, aim, reach, wall)
	}
}

func (x *extent) hasPart() bool {
	if x.part.Correction.Set {
		return x.hasCorrection
	}
	if !x.part.Shot.IsZero() {
		return x.hasShot
	}
	return x.first.Set && max(x.part.From, x.first.Value) <= min(x.part.To, x.last.Value)
}

// finish settles from and to, once every event is in.
func (x *extent) finish() {
	x.part.From, x.part.To = max(x.part.From, x.first.Value), min(x.part.To, x.last.Value)
	x.from, x.to = min(x.from, x.part.From-x.ticks(historyTicks)), max(x.to, x.part.To)
	for _, shot := range x.taken {
		if !shot.judged {
			x.to = max(x.to, shot.landed.Or(shot.fired)+awaitingVerdict)
		}
	}
	// Events of a checkpoint's own moment may come before it, so it must be strictly earlier.
	for _, t := range slices.Backward(x.checkpoints) {
		if t < x.from && x.from-t <= checkpointReach {
			x.from, x.atCheckpoint = t, true
			break
		}
	}
}
