package edit

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/pairing"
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
	// numberReach is the longest pause after which an event can still be mistaken for one of the next shot with its number.
	numberReach = 2 * pairing.SameMoment
)

// extent works out which stretch of time a clip needs. It is given every event of one take, and then finished.
type extent struct {
	part     record.Clip   // what was asked for
	from, to time.Duration // what that needs; this only ever widens
	session  record.Session
	line     *tickline.Line
	ledger   *pairing.Ledger[clippedShot]
	clients  map[record.ID]*lastSeen
	level    *levelExcerpt // shared by all takes

	checkpoints []time.Duration
	gaps        []record.Gap

	take        int                       // which stretch of the recording this is
	first, last record.Opt[time.Duration] // the times of its events
	spare       bool                      // this take is not the one that is clipped
	otherTakes  bool                      // a later one has it too
	seekable    bool                      // there is only one

	hasSubject     bool // some event is of the shot or correction that the clip is about
	shotIsRecorded bool // that shot's own event is among them, and not only its verdict
	atCheckpoint   bool // from is the time of a checkpoint

	// The latest run of shots and verdicts that have the subject's number, with no pause longer than numberReach.
	// Their pairing depends on each other, so a clip holds such a run from its start.
	runStart time.Duration
	runEnd   record.Opt[time.Duration]
}

// clippedShot is what an extent keeps of a shot or a pellet.
type clippedShot struct {
	taken      bool                // its shot is in the range, or its verdict is while it has no shot
	start      time.Duration       // the time of its first event, or of the run that this began in
	waitsFrom  time.Duration       // the time of its shot or its impact, after which a verdict is due
	oldestTick record.Opt[float64] // the older of the ticks drawn and claimed, unwrapped
	reach      record.Opt[float64] // the shot's own range
	early      *record.Verdict     // one that was written before the shot, without its hitboxes
}

// lastSeen is when one client's latest events were written.
type lastSeen struct {
	frame, snapshot record.Opt[time.Duration]
	snapshotShown   record.Opt[time.Duration]    // the last before the frame
	drawn           record.Opt[float64]          // the frame's tick, unwrapped
	corrected       [2]record.Opt[time.Duration] // the last correction, and the one before it
}

func newExtent(s record.Session, part record.Clip, level *levelExcerpt) *extent {
	line := tickline.New(s)
	return &extent{
		part: part, from: math.MaxInt64, to: math.MinInt64, session: s, level: level,
		line: line, ledger: pairing.New[clippedShot](s, line), clients: map[record.ID]*lastSeen{},
	}
}

// history converts ticks to time, capped at the length of the history that diagnosis holds.
func (x *extent) history(ticks float64) time.Duration {
	return x.duration(min(ticks, float64((truth.Ticks+historyTicks)*truth.UsualTick(x.session.TickRate))))
}

// margin is historyTicks, in the numbers of this game.
func (x *extent) margin() float64 { return float64(historyTicks * truth.UsualTick(x.session.TickRate)) }

// duration converts ticks to time, from zero to an hour.
func (x *extent) duration(ticks float64) time.Duration {
	if !(ticks > 0) {
		return 0
	}
	return time.Duration(min(ticks/x.session.TickRate, 3600) * 1e9)
}

func (x *extent) client(id record.ID) *lastSeen {
	if x.clients[id] == nil {
		x.clients[id] = new(lastSeen)
	}
	return x.clients[id]
}

func (x *extent) unwrap(tick float64) float64 { return x.line.Place(tick, x.line.Now()) }

func (x *extent) inRange(t time.Duration) bool { return x.part.From <= t && t <= x.part.To }

// isAbout reports whether the clip lists a shot of its range, rather than only having its events.
func (x *extent) isAbout(client, shot record.ID) bool {
	return !x.part.HasSubject() || !x.part.Shot.IsZero() && x.part.Client == client && x.part.Shot == shot
}

func (x *extent) add(event record.Event) {
	t := event.Time()
	x.line.Add(event)
	x.first = record.Some(min(t, x.first.Or(t)))
	x.last = record.Some(max(t, x.last.Or(t)))
	switch e := event.(type) {
	case record.Gap:
		x.gaps = append(x.gaps, e)
	case record.Checkpoint:
		if len(e.Data) > 0 {
			x.checkpoints = append(x.checkpoints, t)
		}
	case record.Snapshot:
		x.client(e.Client).snapshot = record.Some(t)
	case record.Frame:
		c := x.client(e.Client)
		c.frame, c.snapshotShown, c.drawn = record.Some(t), c.snapshot, record.Some(x.unwrap(e.RenderTick))
		if x.inRange(t) && x.level.body == 0 {
			x.level.measure(e.Entities)
		}
		if x.inRange(t) && x.part.Kind != "" && x.part.Client == e.Client && !x.spare {
			x.level.addPlayer(e.Entities)
		}
	case record.Shot:
		x.addShot(&e)
	case record.Verdict:
		x.addVerdict(&e)
	case record.Custom:
		x.level.addMesh(e)
		if impact, ok := e.Impact(); ok {
			x.addImpact(&impact)
		} else if correction, ok := e.Correction(); ok {
			x.addCorrection(correction)
		}
	}
	x.ledger.Expire(t, x.awaitVerdict)
}

func (x *extent) addShot(e *record.Shot) {
	c, details, claimed := x.client(e.Client), e.Details(), x.unwrap(e.RenderTick)
	x.level.walls.AddWall(details.Wall)
	entry := x.ledger.Fire(e, &details)
	shot := &entry.Data
	if entry.Verdicts == 0 {
		shot.start = e.T
	}
	shot.taken, shot.waitsFrom, shot.reach = x.inRange(e.T), e.T, e.Range
	shot.oldestTick = record.Some(min(claimed, c.drawn.Or(claimed)))
	x.keepPaired(entry, e.T)
	if !shot.taken {
		return
	}
	x.from = min(x.from, c.frame.Or(e.T), c.snapshotShown.Or(e.T))
	if x.isAbout(e.Client, e.Shot) {
		x.hasSubject, x.shotIsRecorded = true, true
		if !details.Projectile && !x.spare {
			x.level.addRay(e.Origin, e.Aim, x.reach(shot), details.Wall)
		}
	}
	if shot.early != nil {
		x.takeVerdict(shot, shot.early, new(shot.early.Details()))
	}
}

func (x *extent) addVerdict(e *record.Verdict) {
	details := e.Details()
	x.level.walls.AddWall(details.Wall)
	entry := x.ledger.Judge(e, &details)
	shot := &entry.Data
	if !entry.HasShot && entry.Verdicts == 1 {
		*shot = clippedShot{taken: x.inRange(e.T), start: e.T, early: new(*e)}
		shot.early.Rewound = nil // the reader's memory
	}
	x.keepPaired(entry, e.T)
	if shot.taken {
		x.takeVerdict(shot, e, &details)
	}
}

// keepPaired follows a shot or a verdict at time t. If that is in the range, the clip reaches back to the events that
// decide what it is paired with. Without them it could be listed as a shot of its own, or be given to another.
func (x *extent) keepPaired(entry *pairing.Entry[clippedShot], t time.Duration) {
	if !x.isAbout(entry.Client, entry.Shot) {
		return
	}
	if !x.part.HasSubject() || !x.runEnd.Set || t-x.runEnd.Value > numberReach {
		x.runStart = t
	}
	x.runStart, x.runEnd = min(x.runStart, entry.Data.start), record.Some(t)
	entry.Data.start = x.runStart
	if x.inRange(t) {
		x.from = min(x.from, x.runStart)
	}
}

// takeVerdict widens the extent to a verdict of a taken shot, be it the first or a late duplicate.
func (x *extent) takeVerdict(shot *clippedShot, e *record.Verdict, details *record.VerdictDetails) {
	judged := x.unwrap(float64(e.Tick))
	oldest := shot.oldestTick.Or(x.unwrap(e.RenderTick.Or(float64(e.Tick))))
	if e.RewindTick.Set {
		oldest = min(oldest, x.unwrap(e.RewindTick.Value))
	}
	x.from = min(x.from, e.T-x.history(judged-oldest+x.margin()))
	x.to = max(x.to, e.T+afterVerdict)
	if !x.isAbout(e.Client, e.Shot) {
		return
	}
	x.hasSubject = true
	x.level.measure(e.Rewound)
	if len(details.Path) > 0 {
		flown := judged - x.unwrap(details.Path[0].Tick) + x.margin()
		x.from = min(x.from, e.T-x.duration(flown))
		x.addPath(details.Path)
	} else if e.Origin.Set && e.Aim.Set && !x.spare {
		x.level.addRay(e.Origin.Value, e.Aim.Value, x.reach(shot), details.Wall)
	}
}

func (x *extent) reach(shot *clippedShot) float64 {
	return shot.reach.Or(x.session.Range.Or(math.Inf(1)))
}

// awaitVerdict takes a shot that no further event can belong to. If it has no verdict, the clip runs on long enough to show that.
func (x *extent) awaitVerdict(entry *pairing.Entry[clippedShot]) {
	if entry.Data.taken && entry.Verdicts == 0 {
		x.to = max(x.to, entry.Data.waitsFrom+awaitingVerdict)
	}
}

func (x *extent) addImpact(e *record.Impact) {
	if entry := x.ledger.Land(e); entry != nil && entry.Data.taken && x.isAbout(e.Client, e.Shot) {
		entry.Data.waitsFrom = e.T
		x.to = max(x.to, e.T+afterVerdict)
		x.addPath(e.Path)
	}
}

func (x *extent) addPath(path []record.Waypoint) {
	for i := 1; i < len(path) && !x.spare; i++ {
		x.level.addRay(path[i-1].Pos, path[i].Pos, path[i-1].Pos.Dist(path[i].Pos), record.Opt[float64]{})
	}
}

// addCorrection reaches back two corrections: the one before bounds the inputs to look at, and may have used up a push.
func (x *extent) addCorrection(e record.Correction) {
	c := x.client(e.Client)
	earlier := c.corrected[1]
	c.corrected = [2]record.Opt[time.Duration]{record.Some(e.T), c.corrected[0]}
	listed := !x.part.HasSubject() || x.part.Client == e.Client && x.part.Correction == record.Some(e.Input)
	if !listed || !x.inRange(e.T) {
		return
	}
	x.hasSubject = true
	x.from = min(x.from, max(earlier.Or(math.MinInt64), e.T-truth.MoveRecall)-roundTrip)
	x.to = max(x.to, e.T+afterVerdict)
	x.addPath([]record.Waypoint{{Pos: e.From}, {Pos: e.To}})
}

// hasPart reports whether this take has what was asked for. An incident of another kind
// than a shot or a correction has no event of its own, so for that the range is enough.
func (x *extent) hasPart() bool {
	if x.part.HasSubject() && x.part.Kind == "" {
		return x.hasSubject
	}
	return x.first.Set && max(x.part.From, x.first.Value) <= min(x.part.To, x.last.Value)
}

// finish settles from and to, once every event is in.
func (x *extent) finish() {
	x.ledger.Drain(x.awaitVerdict)
	x.part.From, x.part.To = max(x.part.From, x.first.Value), min(x.part.To, x.last.Value)
	x.from, x.to = min(x.from, x.part.From-x.history(x.margin())), max(x.to, x.part.To)
	x.reachCheckpoint()
}

// cover widens a finished extent to a stretch of time. It reports whether that adds any of the take.
func (x *extent) cover(from, to time.Duration) bool {
	earlier := from < x.from && x.from > x.first.Value
	later := to > x.to && x.to < x.last.Value
	if earlier {
		x.from, x.atCheckpoint = from, false
		x.reachCheckpoint()
	}
	if later {
		x.to = to
	}
	return earlier || later
}

// reachCheckpoint moves from back to a checkpoint, if there is one within reach.
func (x *extent) reachCheckpoint() {
	// Events of a checkpoint's own moment may come before it, so it must be strictly earlier.
	for _, t := range slices.Backward(x.checkpoints) {
		if t < x.from && x.from-t <= checkpointReach {
			x.from, x.atCheckpoint = t, true
			break
		}
	}
}
