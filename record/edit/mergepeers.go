package edit

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/steps"
)

// This file merges the peers of a rollback game, which has no server.

// stepped is one tick as one peer stepped it.
type stepped struct {
	tick    int64
	t       time.Duration // of its first step
	inputs  uint64        // a mark of those of its last step, or 0 if they may never have been confirmed
	guessed bool          // its last step had a guess
}

var inputSeed = maphash.MakeSeed()

func (s *survey) addStep(e *steps.Event) {
	s.seeClient(e.Client)
	s.clients[e.Client] = true
	step := stepped{tick: e.Tick, t: e.T, guessed: e.Predicted != ""}
	for player, input := range e.Inputs.Fields {
		step.inputs += maphash.Comparable(inputSeed, [2]string{player, input}) // in any order
	}
	for i := len(s.stepped) - 1; i >= max(0, len(s.stepped)-steps.Deepest) && s.stepped[i].tick >= e.Tick; i-- {
		if s.stepped[i].tick == e.Tick {
			s.stepped[i].inputs, s.stepped[i].guessed = step.inputs, step.guessed
			return
		}
	}
	s.stepped = append(s.stepped, step)
}

// forgetLastGuesses clears the marks of the guesses at the end of the file, which say nothing of which match it is.
func (s *survey) forgetLastGuesses() {
	for i := len(s.stepped) - 1; i >= max(0, len(s.stepped)-steps.Deepest) && s.stepped[i].guessed; i-- {
		s.stepped[i].inputs = 0
	}
}

// mergePeers puts the files on the clock of the peer with the lowest ID.
func mergePeers(out io.Writer, files []*survey) ([]Alignment, error) {
	if err := checkOwners(files); err != nil {
		return nil, err
	}
	alignments := make([]Alignment, len(files))
	var sources []*source
	for i, file := range files {
		alignments[i].Name = file.Name()
		switch {
		case file.stepped != nil:
			file.forgetLastGuesses()
			sources = append(sources, &source{survey: file, alignment: &alignments[i]})
		case file.count == 0:
			alignments[i].LeftOut = "it has no events"
		default:
			return nil, fmt.Errorf(`%s has no "step" events, so it cannot be put on the clock of the peers that have`, file.Name())
		}
	}
	slices.SortFunc(sources, func(a, b *source) int { return compareClients(a.survey, b.survey) })
	if err := placePeers(sources); err != nil {
		return nil, err
	}
	session, err := withSettingsOf(sources[1:], mergedSession(sources[0].Session(), sources[1:]))
	if err != nil {
		return nil, err
	}
	w, err := record.NewWriter(out, withBuildsOf(sources, session), record.Lossless())
	if err != nil {
		return nil, err
	}
	slices.SortFunc(files, compareClients)
	_, err = interleave(w, sources, levelOf(files))
	return alignments, cmp.Or(w.Close(), err)
}

// placePeers aligns each peer with all that have been placed, since one may have joined after another had left.
func placePeers(sources []*source) error {
	first := sources[0]
	first.alignment.IsClock = true
	placed := map[int64][]stepped{} // on the first's clock
	waiting := slices.Clone(sources)
	for len(waiting) > 0 {
		sharesATick := func(s *source) bool {
			return s == first || slices.ContainsFunc(s.stepped, func(step stepped) bool { return placed[step.tick] != nil })
		}
		i := slices.IndexFunc(waiting, sharesATick)
		if i < 0 {
			return first.refusal(waiting[0].survey, errors.New("it stepped none of the ticks that the other peers did"))
		}
		next := waiting[i]
		waiting = slices.Delete(waiting, i, i+1)
		if next != first {
			if err := first.alignPeer(next, placed); err != nil {
				return first.refusal(next.survey, err)
			}
		}
		for _, step := range next.stepped {
			step.t = next.alignment.apply(step.t)
			placed[step.tick] = append(placed[step.tick], step)
		}
	}
	return nil
}

// alignPeer takes it that peers first step a tick at about the same moment, which their libraries see to.
func (s *survey) alignPeer(peer *source, placed map[int64][]stepped) error {
	if err := s.isSameGame(peer.survey); err != nil {
		return err
	}
	pairs, otherInputs := pairSteps(peer.stepped, placed)
	if !s.namesSameMatch(peer.survey) && 2*otherInputs > len(pairs) {
		const format = `its inputs differ in %d of the %d ticks that both have. If it is the same match, give both sessions the same "match"`
		return otherMatch{fmt.Errorf(format, otherInputs, len(pairs))}
	}
	a, third := peer.alignment, len(pairs)/3
	a.Ticks = len(pairs)
	a.At, a.Offset = middleOf(pairs)
	// In less than a minute, drift cannot be told from the frames that a library skips to keep its peers together.
	if pairs[len(pairs)-1].client-pairs[0].client > time.Minute && third > 0 {
		early, earlyOffset := middleOf(pairs[:third])
		late, lateOffset := middleOf(pairs[len(pairs)-third:])
		a.Drift = max(-maxDrift, min(maxDrift, float64(lateOffset-earlyOffset)/float64(max(late-early, time.Second))))
	}
	peer.change = record.Mapping{Time: a.apply}
	return nil
}

// pairSteps pairs a peer's ticks with those placed, and counts the pairs whose inputs differ.
// Where the numbers start again each round, it takes the round in which the most inputs are the same.
func pairSteps(own []stepped, placed map[int64][]stepped) (best []passage, otherInputs int) {
	anchor := own[slices.IndexFunc(own, func(step stepped) bool { return placed[step.tick] != nil })]
	for _, start := range placed[anchor.tick] {
		var pairs []passage
		differing := 0
		for _, step := range own {
			due := step.t + start.t - anchor.t
			distance := func(other stepped) time.Duration { return (other.t - due).Abs() }
			if others := placed[step.tick]; others != nil {
				other := slices.MinFunc(others, func(a, b stepped) int { return cmp.Compare(distance(a), distance(b)) })
				pairs = append(pairs, passage{step.t, other.t})
				if other.inputs != step.inputs && other.inputs != 0 && step.inputs != 0 {
					differing++
				}
			}
		}
		if best == nil || differing < otherInputs {
			best, otherInputs = pairs, differing
		}
	}
	return best, otherInputs
}

// middleOf returns the time of the middle one of some pairs, and the median of their offsets.
func middleOf(pairs []passage) (at, offset time.Duration) {
	sorted := slices.SortedFunc(slices.Values(pairs), func(a, b passage) int { return cmp.Compare(a.offset(), b.offset()) })
	return pairs[len(pairs)/2].client, sorted[len(sorted)/2].offset()
}

// isSameGame fails if the sessions show that another file is not of this one's match.
func (s *survey) isSameGame(other *survey) error {
	ours, theirs := s.Session(), other.Session()
	if !s.namesSameMatch(other) && !ours.Match.IsZero() && !theirs.Match.IsZero() {
		return otherMatch{fmt.Errorf("its match is %q, not %q", theirs.Match, ours.Match)}
	}
	if math.Abs(ours.TickRate/theirs.TickRate-1) > 1e-3 {
		return fmt.Errorf("its tick rate is %g, not %g", theirs.TickRate, ours.TickRate)
	}
	return nil
}

// withBuildsOf notes each peer's build in the session, if two are known to differ.
func withBuildsOf(sources []*source, session record.Session) record.Session {
	builds, distinct := map[string]string{}, map[string]bool{}
	for _, s := range sources {
		merged := s.Session().Details().PeerBuilds // a file may be a merge itself
		for id := range s.clients {
			if build := cmp.Or(merged.Get(id.String()), s.Session().Build); build != "" {
				builds[id.String()], distinct[build] = build, true
			}
		}
	}
	if len(distinct) < 2 {
		return session
	}
	text, _ := json.Marshal(builds) // strings cannot fail
	return session.With(record.SessionDetails{PeerBuilds: record.Extra(text)})
}
