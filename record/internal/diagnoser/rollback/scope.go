package rollback

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/words"
)

// tally counts what the judge could check, so that to find no desync is not mistaken for there being none.
type tally struct {
	ticks, comparedTicks int
	// These count the results for ticks that two peers or more have stepped: all, those compared, and those since the last that was.
	results, comparedResults, lastResults int
	// These are the first ticks at which the peers' states agreed, although their hashes differed, or one of them had a clue.
	otherHash, harmlessClue record.Opt[int64]
	harmlessField           string
}

func (t *tally) count(r *row, finals []*slot) {
	t.ticks++
	if len(r.slots) >= 2 {
		t.results += len(r.slots)
		t.lastResults += len(r.slots)
	}
	if len(finals) >= 2 {
		t.comparedTicks++
		t.comparedResults += len(finals)
		t.lastResults = 0
	}
}

// unconfirmedAtTheEnd is how many ticks may still be guesses when a sound recording ends.
const unconfirmedAtTheEnd = 30

func (j *judge) noteHarmless(finals []*slot) {
	first := finals[0].last()
	for _, s := range finals {
		hash := s.last().Hash
		if !j.otherHash.Set && hash != first.Hash && hash != "" && first.Hash != "" {
			j.otherHash = record.Some(first.Tick)
		}
		if clues := cluesOf(s); clues != nil && !j.harmlessClue.Set {
			j.harmlessClue = record.Some(first.Tick)
			j.harmlessField = strings.Clone(clues[0].differences()[0].Path.String())
		}
	}
}

func (j *judge) scope() record.Opt[incident.Scope] {
	if j.ticks == 0 {
		return record.Opt[incident.Scope]{}
	}
	peers := slices.SortedFunc(maps.Values(j.peers), func(a, b *peer) int { return a.id.Compare(b.id) })
	s := incident.Scope{Checked: j.comparedResults, Of: j.results - min(j.lastResults, unconfirmedAtTheEnd*len(peers))}
	sentences := []string{fmt.Sprintf("The results of %d peers could be compared at %d of %s.", len(peers), j.comparedTicks, words.Counted(j.ticks, "tick"))}
	if p := peers[0]; len(peers) == 1 {
		const format = "Only %s is recorded, so it could be checked only against itself, in %s and %s. Merge it with the other peers' files."
		sentences[0] = fmt.Sprintf(format, peerName(p.id), words.Counted(p.loads, "load"), words.Counted(p.repeat, "repeated step"))
		s.Checked, s.Of = p.loads+p.repeat, p.loads+p.repeat+p.stateless
	}
	for _, p := range peers {
		switch {
		case p.stateless > 0:
			sentences = append(sentences, fmt.Sprintf(`On %s, %d of the steps and loads lack the object "state" or "inputs".`, peerName(p.id), p.stateless))
		case len(peers) == 1 || j.compared[p]:
		case !p.confirms:
			sentences = append(sentences, fmt.Sprintf(`No frame of %s has "confirmed", so none of its results is known to be final.`, peerName(p.id)))
		case !slices.ContainsFunc(peers, func(other *peer) bool { return !other.confirms || other.stateless > 0 }):
			sentences = append(sentences, fmt.Sprintf(`The results of %s share no confirmed tick, or no field of "state", with another peer's.`, peerName(p.id)))
		}
	}
	sentences = append(sentences, j.remarks()...)
	s.Text, s.Doubt = strings.Join(sentences, " "), len(sentences) > 1 || len(peers) == 1 || !s.Reaches(0.9)
	return record.Some(s)
}

// remarks are sentences on what is no desync, and yet deserves a look.
func (j *judge) remarks() (sentences []string) {
	if j.builds != "" {
		sentences = append(sentences, "The peers run different builds.")
	}
	if len(j.unshared) > 0 {
		fields := some(slices.Sorted(maps.Keys(j.unshared)), 3)
		sentences = append(sentences, fmt.Sprintf("They do not all write %s, or not as one type, so that was left out.", fields))
	}
	if j.otherHash.Set {
		const format = `At tick %d their hashes differ although their states agree, so the hash covers something that "state" lacks.`
		sentences = append(sentences, fmt.Sprintf(format, j.otherHash.Value))
	}
	if j.harmlessClue.Set {
		const format = "At tick %d a load lost %s, or a repeated step changed it, but the final results agreed."
		sentences = append(sentences, fmt.Sprintf(format, j.harmlessClue.Value, name(j.harmlessField)))
	}
	return sentences
}
