package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/internal/pairing"
)

// identities looks at whether the two sides name clients and shots alike, so that each verdict finds its shot.
// It cannot use package pairing, which trusts those names.
type identities struct {
	shots, verdicts []pull
	drawing         map[record.ID]bool // the clients with frames
	firstFrame      Place
	reused          share // shots with the ID of the one before, and no pellet to tell them apart
	lastShot        map[record.ID]pull
	rewinds         bool // otherwise the tick that a verdict tested says nothing of the claim
	tickRate        float64
	// awaited has the time of each shot that has had no verdict. Its verdict is kept even when there is no room for others.
	awaited map[pullID]float64
}

type pullID struct{ client, shot record.ID }

// pull is a shot or a verdict, and stands for all of its pellets and legs.
type pull struct {
	Place
	// claim is the tick claimed. On a verdict that lacks it, it is the tick rewound to, which is mostly the same for a ray.
	claim    record.Opt[float64]
	isRewind bool // claim is the tick rewound to
	aim      record.Opt[geom.Vec]
	pellet   bool
	flies    bool
	flight   float64 // the seconds that a verdict's path took
}

func (s pull) id() pullID { return pullID{s.Client, s.Shot} }

// firedAt returns about when the trigger was pulled.
func (s pull) firedAt() float64 { return s.T - s.flight }

const (
	maxPulls   = 1024
	maxClients = 1024
)

func newIdentities(s record.Session) *identities {
	return &identities{
		drawing: map[record.ID]bool{}, lastShot: map[record.ID]pull{}, awaited: map[pullID]float64{},
		rewinds: rewinds(s), tickRate: s.TickRate,
	}
}

func (p *identities) add(e *event) {
	switch v := e.Event.(type) {
	case record.Frame:
		if len(p.drawing) == 0 {
			p.firstFrame = e.at
		}
		if len(p.drawing) < maxClients {
			p.drawing[v.Client] = true
		}
	case record.Shot:
		if len(p.shots) < maxPulls && e.shot.Leg.Value == 0 {
			p.addShot(pull{Place: e.at, claim: record.Some(v.RenderTick), aim: record.Some(v.Aim), pellet: e.shot.Pellet.Set, flies: e.shot.Projectile})
		}
	case record.Verdict:
		if !e.verdict.Bot && e.verdict.Leg.Value == 0 {
			p.addVerdict(&v, e)
		}
	}
}

func (p *identities) addVerdict(v *record.Verdict, e *event) {
	verdict := pull{Place: e.at, claim: v.RenderTick, aim: v.Aim, pellet: e.verdict.Pellet.Set}
	firedAt, isAwaited := p.awaited[verdict.id()]
	delete(p.awaited, verdict.id())
	isAwaited = isAwaited && verdict.T-firedAt < pairing.LongestFlight.Seconds()
	n := len(p.verdicts)
	if n >= maxPulls && !isAwaited || n > 0 && p.verdicts[n-1].id() == verdict.id() {
		return
	}
	if p.rewinds && !verdict.claim.Set {
		verdict.claim = v.RewindTick
		verdict.isRewind = true
	}
	if path := e.verdict.Path; len(path) > 0 {
		verdict.flies = true
		// The ticks may wrap, or be garbage.
		if took := (path[len(path)-1].Tick - path[0].Tick) / p.tickRate; took > 0 && took < pairing.LongestFlight.Seconds() {
			verdict.flight = took
		}
	}
	p.verdicts = append(p.verdicts, verdict)
}

func (p *identities) addShot(shot pull) {
	last := p.lastShot[shot.Client]
	if shot.pellet && last.Shot == shot.Shot && last.T == shot.T {
		return
	}
	p.reused.count(last.Shot == shot.Shot && (!shot.pellet || last.claim != shot.claim), shot.Place)
	p.lastShot[shot.Client] = shot
	p.awaited[shot.id()] = shot.T
	p.shots = append(p.shots, shot)
}

// follows reports whether a verdict comes when this shot's would. A merge may leave the clocks a little apart.
func (s pull) follows(verdict pull) bool {
	longest := 1.5
	if s.flies {
		longest = 10
	}
	return verdict.T > s.T-0.1 && verdict.firedAt() < s.T+longest
}

func (s pull) sameClaim(verdict pull) bool {
	return verdict.claim.Set && math.Abs(verdict.claim.Value-s.claim.Value) < 0.002
}

// provenBy reports whether a verdict's claim shows it to be this shot's, whatever their IDs. A projectile's verdict
// is rewound to where the flight ended, and any later shot may have claimed that tick.
func (s pull) provenBy(verdict pull) bool {
	endOfFlight := verdict.isRewind && (s.flies || verdict.flies)
	return !endOfFlight && s.sameClaim(verdict)
}

func (s pull) sameAim(verdict pull) bool {
	return verdict.aim.Set && verdict.aim.Value.Dist(s.aim.Value) <= 1e-5*s.aim.Value.Len()
}

func byClient(pulls []pull) (clients []record.ID, of map[record.ID][]pull) {
	of = map[record.ID][]pull{}
	for _, p := range pulls {
		if of[p.Client] == nil {
			clients = append(clients, p.Client)
		}
		of[p.Client] = append(of[p.Client], p)
	}
	return clients, of
}

// matched counts the pulls for which some other one passes a test.
func matched(pulls, others []pull, test func(pull, other pull) bool) (s share) {
	for _, p := range pulls {
		s.count(slices.ContainsFunc(others, func(other pull) bool { return test(p, other) }), p.Place)
	}
	return s
}

func sameID(a, b pull) bool { return a.Shot == b.Shot }

// sides is the shots and the verdicts of the time in which both sides were recorded.
type sides struct {
	shooters, judged []record.ID
	shots, verdicts  map[record.ID][]pull
}

func (p *identities) sides() (s sides) {
	if len(p.shots) == 0 || len(p.verdicts) == 0 {
		return s
	}
	s.shooters, s.shots = byClient(during(p.shots, p.verdicts))
	s.judged, s.verdicts = byClient(during(p.verdicts, p.shots))
	return s
}

// during returns the pulls that were fired in the time of the other side's. It keeps both ends of a flight, however long that took.
func during(pulls, others []pull) []pull {
	const margin = 2 // seconds
	from, to := math.Inf(1), math.Inf(-1)
	flies := map[pullID]bool{}
	for _, other := range others {
		from = min(from, other.firedAt()-margin)
		to = max(to, other.firedAt()+margin)
		flies[other.id()] = other.flies
	}
	return slices.DeleteFunc(slices.Clone(pulls), func(p pull) bool {
		otherFlies, isPaired := flies[p.id()]
		if isPaired && (p.flies || otherFlies) {
			return false
		}
		return p.firedAt() < from || p.firedAt() > to
	})
}

const (
	clientTitle = "the sides have different IDs for one client"
	shotTitle   = "the sides have different IDs for one shot"
	clientFix   = `Write the same "client", of the same type, in every call: the ID that the server gave the connection.`
	shotFix     = `Send the client's own number for the shot to the server, and write that as "shot" on both sides.`
)

func (p *identities) problems(*contents) (all []Problem) {
	if p.reused.atLeast(4, 50) {
		all = append(all, Problem{
			Kind: ShotIDs, Title: "shots share one ID", Place: p.reused.first,
			Text: fmt.Sprintf("%v shots have the ID of the shot before, so their verdicts cannot be told apart.", p.reused),
			Fix:  `Count each client's shots, and give the rays of one trigger pull a "pellet" each.`,
		})
	}
	shooters, shots := byClient(p.shots)
	drew := func(client record.ID) bool { return p.drawing[client] }
	if len(shooters) > 0 && len(p.drawing) > 0 && len(p.drawing) < maxClients && !slices.ContainsFunc(shooters, drew) && len(p.shots) > 1 {
		problem := Problem{
			Kind: ClientIDs, Title: "frames and shots have different IDs for one client", Place: shots[shooters[0]][0].Place, Fix: clientFix,
			Text: fmt.Sprintf("The shots are of client %s, which has no frames. The frames are of client %s, which has no shots.", spell(shooters[0]), spell(p.firstFrame.Client)),
		}
		if len(shooters) != len(p.drawing) {
			problem.Or = "The clients that shoot may be bots that draw nothing."
		}
		all = append(all, problem)
	}
	s := p.sides()
	for _, client := range s.shooters {
		all = append(all, s.problems(client)...)
	}
	return all
}

func (s *sides) problems(client record.ID) []Problem {
	shots, verdicts := s.shots[client], s.verdicts[client]
	answered := matched(shots, verdicts, sameID)
	confirmed := matched(shots, verdicts, func(shot, v pull) bool { return sameID(shot, v) && shot.sameClaim(v) })
	// Held fire adds verdicts that have no shot. It leaves each shot its own, which comes soon after it.
	prompt := matched(shots, verdicts, func(shot, v pull) bool { return sameID(shot, v) && v.T >= shot.T && shot.follows(v) })
	heldFire := prompt.atLeast(1, 90) && len(verdicts) > len(shots)+len(shots)/2+2
	if confirmed.atLeast(1, 50) || heldFire {
		return pelletProblems(shots, verdicts)
	}
	unanswered := !answered.atLeast(1, 20)
	if p, found := s.otherClient(client, unanswered); found {
		return []Problem{p}
	}

	orphans := len(verdicts) - matched(verdicts, shots, sameID).n
	shifted := matched(shots, verdicts, func(shot, v pull) bool { return !sameID(shot, v) && shot.provenBy(v) && shot.follows(v) })
	ownAim := matched(shots, verdicts, func(shot, v pull) bool { return sameID(shot, v) && shot.sameAim(v) })
	otherAim := matched(shots, verdicts, func(shot, v pull) bool { return !sameID(shot, v) && shot.sameAim(v) && shot.follows(v) })
	early := matched(shots, verdicts, func(shot, v pull) bool { return sameID(shot, v) && v.T < shot.T })
	p := Problem{Kind: ShotIDs, Title: shotTitle, Place: shots[0].Place, Fix: shotFix}
	switch {
	case unanswered && 2*orphans >= len(shots) && orphans > 0:
		p.Text = fmt.Sprintf("Only %v shots of client %s have a verdict, and %d of its verdicts have no shot. The shots begin with %s, and the verdicts with %s.",
			answered, spell(client), orphans, spell(shots[0].Shot), spell(verdicts[0].Shot))
		if len(shots) < 3 {
			p.Or = "With so few shots, each side may have fired one that the other did not."
		}
	case orphans > 0 && shifted.atLeast(3, 50):
		p.Text = fmt.Sprintf("For %v shots of client %s, the verdict that rewound to the tick claimed has the ID of another shot.", shifted, spell(client))
	case otherAim.atLeast(3, 50) && !ownAim.atLeast(1, 20):
		p.Text = fmt.Sprintf("For %v shots of client %s, the verdict that tested the same ray has the ID of another shot.", otherAim, spell(client))
	case orphans > 0 && early.atLeast(3, 70):
		p.Text = fmt.Sprintf("For %v shots of client %s, the verdict with its ID was given before it was fired.", early, spell(client))
	case unanswered && len(shots) >= 3:
		return s.strangers(client)
	default:
		return pelletProblems(shots, verdicts)
	}
	return []Problem{p}
}

// otherClient looks for a client whose verdicts answer this one's shots.
func (s *sides) otherClient(client record.ID, unanswered bool) (Problem, bool) {
	for _, other := range s.judged {
		// Every client counts its shots alike, so the IDs prove something only where nothing else explains them.
		free := unanswered && s.shots[other] == nil
		answered := matched(s.shots[client], s.verdicts[other], func(shot, v pull) bool {
			return sameID(shot, v) && shot.follows(v) && (free || shot.provenBy(v))
		})
		least := 3
		if free {
			least = 1
		}
		if other != client && answered.atLeast(least, 70) {
			return Problem{
				Kind: ClientIDs, Title: clientTitle, Place: answered.first, Fix: clientFix,
				Text: fmt.Sprintf("%v shots of client %s are answered by verdicts for client %s.", answered, spell(client), spell(other)),
			}, true
		}
	}
	return Problem{}, false
}

// strangers is for a client without verdicts, in a recording that may have verdicts without a client.
func (s *sides) strangers(client record.ID) []Problem {
	for _, other := range s.judged {
		if s.shots[other] != nil {
			continue
		}
		p := Problem{
			Kind: ClientIDs, Title: clientTitle, Place: s.shots[client][0].Place, Fix: clientFix + " " + shotFix,
			Text: fmt.Sprintf("The shots of client %s have no verdicts, and the verdicts for client %s have no shots.", spell(client), spell(other)),
			Or:   "They may be two players: one whose shots never reached the server, and one whose machine was not recorded.",
		}
		return []Problem{p}
	}
	return nil
}

func pelletProblems(shots, verdicts []pull) []Problem {
	oneSided := matched(shots, verdicts, func(shot, v pull) bool { return sameID(shot, v) && shot.follows(v) && shot.pellet != v.pellet })
	bothSides := matched(shots, verdicts, func(shot, v pull) bool { return sameID(shot, v) && shot.pellet && v.pellet })
	if oneSided.n < 3 || bothSides.n > 0 {
		return nil
	}
	return []Problem{{
		Kind: ShotIDs, Title: `only one side writes "pellet"`, Place: oneSided.first,
		Text: fmt.Sprintf("%v shots have it on the client or on the server alone, so their rays find no verdict.", oneSided),
		Fix:  `Write a shot and a verdict for each pellet, with the same "pellet".`,
		Or:   "The server may give one verdict for a whole trigger pull.",
	}}
}
