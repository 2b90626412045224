package explain

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/hindsight/hindsight/record"
)

// Total adds up recordings. A shot or a correction counts once, although a folder may have it in the match, in a merge of
// fewer clients, in the server's and the client's own files, and in a clip or report of it. The zero Total is empty.
//
// Of a match with both sides of every player it keeps only a few marks a shot. Any other file waits, with its shots, for Tally.
type Total struct {
	sum     *Tally
	repeats int
	waiting []*summed

	seen         map[uint64]bool   // the marks of all that has been settled
	verdictsOnly map[uint64]int    // counted shots whose firing has yet to be seen, by name
	runs         map[uint64][]*run // by the marks of the session and of the server's events
	anyPlay      bool              // some client's play has been counted
}

// run is one playing of a match, which several files may hold. Two runs of one script can have
// the same events on the server, so files are of one run only if they also agree on the clients that they share.
type run struct {
	clients map[record.ID]uint64 // the mark of each of whom some file has both sides
	counted map[record.ID]bool
}

// Share is the part of one recording that a Total counts.
type Share struct {
	Shots       iter.Seq[Score]
	Repeats     int  // how many of its shots another file has counted
	Corrections bool // whether its corrections count, and its incidents of any later kind
	Copy        bool // nothing of it counts
	// ByClient says what counts of each client. Corrections is set if those of any client do.
	ByClient map[record.ID]ClientShare
}

// ClientShare is the part of one client in one recording that a Total counts.
type ClientShare struct {
	Repeats int  // how many of its shots another file has counted
	Play    bool // whether all else counts: its time, its frames, and its incidents of every other kind
}

// Score is how one shot, or one pellet, came out.
type Score struct {
	Client                 record.ID
	Verdict                record.Outcome
	Cause                  Cause
	Weapon, Part, SeenPart string
	// Disputed is absent unless the recording shows whether screen and server agree.
	Disputed record.Opt[bool]
	Detail   Detail
}

// summed is one recording on its way into a Total.
type summed struct {
	holds   Extent
	label   uint64
	run     *run // nil for a client's file or a clip
	clients []*summedClient
	counted func(Share)
}

// summedClient is one client of such a recording.
type summedClient struct {
	*portion
	file  *summed
	tally *Tally

	// These are set once it is settled.
	fresh *sheet
	share ClientShare
}

// content is the same for two copies.
func (c *summedClient) content() uint64 {
	return markOf(c.sheet.content, c.ownRun, c.drawn, markOfEach(c.tally.Incidents))
}

// Extent is how much of a match a recording holds.
type Extent string

// The extents, in falling order of how much they know of a shot. The file that knows most counts it.
const (
	BothSides  Extent = "match"
	ServerOnly Extent = "server"
	ClientOnly Extent = "client"
	Excerpt    Extent = "clip"
)

func (e Extent) rank() int {
	return slices.Index([]Extent{BothSides, ServerOnly, ClientOnly, Excerpt}, e)
}

// Add takes a recording's clients that are in s.Clients. It calls counted once it is known how much of
// the recording counts: at once if it has both sides of every player, and otherwise from Tally.
func (t *Total) Add(s *Stats, counted func(Share)) {
	if t.sum == nil {
		*t = Total{sum: Sum(), seen: map[uint64]bool{}, verdictsOnly: map[uint64]int{}, runs: map[uint64][]*run{}}
	}
	f := &summed{holds: s.Holds, label: s.label, counted: counted}
	whole := f.holds == BothSides
	for _, tally := range s.Clients {
		p := cmp.Or(s.portions[tally.Client], &portion{holds: s.Holds, sheet: new(sheet)})
		f.clients = append(f.clients, &summedClient{portion: p, file: f, tally: tally})
		whole = whole && p.holds == BothSides
	}
	if f.holds == BothSides {
		f.run = t.runOf(f, markOf(s.label, s.serverRun))
	}
	if whole {
		t.settle([]*summed{f})
	} else {
		t.waiting = append(t.waiting, f)
	}
}

// runOf finds the run of a file that has both sides, or starts one.
func (t *Total) runOf(f *summed, mark uint64) *run {
	own := map[record.ID]uint64{}
	for _, c := range f.clients {
		if c.holds == BothSides {
			own[c.tally.Client] = c.content()
		}
	}
	i := slices.IndexFunc(t.runs[mark], func(r *run) bool {
		for id, content := range own {
			if theirs, has := r.clients[id]; has && theirs != content {
				return false
			}
		}
		return true
	})
	if i < 0 {
		i = len(t.runs[mark])
		t.runs[mark] = append(t.runs[mark], &run{map[record.ID]uint64{}, map[record.ID]bool{}})
	}
	maps.Copy(t.runs[mark][i].clients, own)
	return t.runs[mark][i]
}

// Tally returns the sum, and how many times a shot was passed over because it had been counted.
// No file may be added afterwards.
func (t *Total) Tally() (sum *Tally, repeats int) {
	slices.SortStableFunc(t.waiting, func(a, b *summed) int { return cmp.Compare(a.holds.rank(), b.holds.rank()) })
	t.settle(t.waiting)
	t.waiting = nil
	return cmp.Or(t.sum, Sum()), t.repeats
}

// settle counts what is new in some files, each client from the file that knows most of it.
// Every file that knows more than these must have been settled before.
func (t *Total) settle(files []*summed) {
	for _, holds := range []Extent{BothSides, ServerOnly, ClientOnly, Excerpt} {
		for _, f := range files {
			clients := slices.DeleteFunc(slices.Clone(f.clients), func(c *summedClient) bool { return c.holds != holds })
			// Two shots of one file may have the same mark, so nothing of it is remembered until all of it is judged.
			for _, c := range clients {
				t.judge(c)
			}
			for _, c := range clients {
				t.count(c)
			}
		}
	}
	for _, f := range files {
		f.counted(f.share())
	}
}

// judge decides what of a client is new.
func (t *Total) judge(c *summedClient) {
	c.fresh = c.sheet
	if r := c.file.run; r != nil {
		// Two runs of one script may share shots, so single shots are not compared here.
		c.share.Play = !r.counted[c.tally.Client]
		if !c.share.Play {
			c.fresh = new(sheet)
		}
	} else {
		c.share.Play = !t.hasPlayOf(c)
		c.fresh = c.sheet.only(func(m *marked) bool { return !t.repeated(m) })
	}
	c.share.Repeats = c.sheet.shots - c.fresh.shots
}

// hasPlayOf reports whether a client of one side's file, or of a clip, has been counted from another file.
func (t *Total) hasPlayOf(c *summedClient) bool {
	if t.seen[markOf(c.file.label, c.content())] || c.holds == ClientOnly && t.seen[c.ownRun] {
		return true
	}
	known := 0
	for _, mark := range c.corrections {
		known += oneIf(t.seen[mark])
	}
	for _, m := range c.sheet.marks {
		known += oneIf(t.seen[cmp.Or(m.Firing, m.Judging)])
	}
	marks := len(c.corrections) + len(c.sheet.marks)
	if marks == 0 { // nothing says which match such a clip is from, so it is taken to be from one that is counted
		return c.holds == Excerpt && t.anyPlay
	}
	return 2*known > marks
}

// count adds what is new of a client to the sum, and remembers its marks.
func (t *Total) count(c *summedClient) {
	t.repeats += c.share.Repeats
	added := c.fresh.tally()
	if c.share.Play {
		added.Corrections = c.tally.Corrections
		added.Incidents = c.tally.Incidents
		added.listed = c.tally.listed
		added.viewErrors = c.tally.viewErrors
		added.depths = c.tally.depths
		added.Smoothness = c.tally.Smoothness
		added.Snapshots = c.tally.Snapshots
		t.anyPlay = t.anyPlay || c.holds != Excerpt
	}
	addUp(t.sum, added)

	for _, m := range c.fresh.marks {
		if m.Firing == 0 {
			t.verdictsOnly[m.Name]++
		}
	}
	for _, m := range c.sheet.marks {
		t.seen[m.Firing] = true
		t.seen[m.Judging] = true
	}
	for _, mark := range c.corrections {
		t.seen[mark] = true
	}
	t.seen[markOf(c.file.label, c.content())] = true
	if r := c.file.run; r != nil {
		t.seen[c.ownRun] = true
		r.counted[c.tally.Client] = true
	}
}

// share sums up a file whose clients are all settled.
func (f *summed) share() Share {
	share := Share{ByClient: map[record.ID]ClientShare{}, Copy: len(f.clients) > 0 || f.holds != BothSides}
	var fresh []*sheet
	for _, c := range f.clients {
		hasIncidents := c.share.Play && (c.tally.Corrections != nil || len(c.tally.Incidents) > 0)
		fresh = append(fresh, c.fresh)
		share.ByClient[c.tally.Client] = c.share
		share.Repeats += c.share.Repeats
		share.Corrections = share.Corrections || hasIncidents
		if c.fresh.shots > 0 || hasIncidents || c.share.Play && c.holds == BothSides {
			share.Copy = false
		}
	}
	share.Shots = scores(fresh)
	return share
}

func scores(sheets []*sheet) iter.Seq[Score] {
	return func(yield func(Score) bool) {
		for _, h := range sheets {
			for _, c := range h.classes {
				for range c.count {
					if !yield(c.Score) {
						return
					}
				}
			}
		}
	}
}

func (t *Total) repeated(m *marked) bool {
	switch {
	case m.Judging != 0:
		return t.seen[m.Judging]
	case t.seen[m.Firing]:
		return true
	case t.verdictsOnly[m.Name] > 0:
		t.verdictsOnly[m.Name]--
		return true
	}
	return false
}
