package glitches

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/record/internal/diagnoser"
	"github.com/hindsight/hindsight/record/internal/match"
)

// Start begins a pass.
func Start(p *diagnoser.Pass) {
	r := &run{Pass: p, screens: map[record.ID]*screen{}}
	p.On.Frame.Add(r.addFrame)
	p.On.Event.Add(r.addEvent)
	p.Held = r.held
	p.Finish = func() {
		for _, in := range r.held() {
			p.Report(in)
		}
	}
	p.Watched = func(client record.ID) time.Duration { return cmp.Or(r.screens[client], new(screen)).watched }
	p.NewFinder = func() diagnoser.Finder { return &finder{match: p.Match, faults: map[faultOf]*recurring{}} }
}

// run is the state of one pass.
type run struct {
	*diagnoser.Pass
	screens map[record.ID]*screen
	server  serverPauses
	// ended has the episodes that have not been reported. They wait until no other can come that began before them.
	ended      []*episode
	lastReport time.Duration
	// told has the incidents that Held returned last, so that one which has not changed stays the same pointer.
	told map[identity]*incident.Incident
}

type identity struct {
	client record.ID
	t      time.Duration
	cause  incident.Cause
}

func (r *run) addEvent(event record.Event) {
	switch e := event.(type) {
	case record.Tick:
		r.server.add(r.Match, &e)
	case record.Gap:
		r.server = serverPauses{}
		for _, s := range r.screens {
			s.breakOff()
		}
	}
}

func (r *run) addFrame(c *match.Client) {
	if r.Truth.Empty() && r.screens[c.ID] == nil { // there is nothing to compare with yet
		return
	}
	s := r.screens[c.ID]
	if s == nil {
		s = &screen{run: r, client: c, tracks: map[record.ID]*track{}}
		r.screens[c.ID] = s
	}
	s.add(c.Screen)
	if now := c.Screen.T; (now - r.lastReport).Abs() >= time.Second {
		r.lastReport = now
		r.reportUpTo(now)
	}
}

// settleTime is how long after its start a glitch can no longer change.
const settleTime = 4*longestEpisode + 2*patience

func (r *run) reportUpTo(now time.Duration) {
	for _, s := range r.screens {
		if (now - s.last.t).Abs() > 2*patience { // the client has left, or its clock has started again
			s.endEpisodes()
		}
	}
	groups := group(r.ended)
	r.ended = nil
	for _, g := range groups {
		if (now - g[0].from).Abs() >= settleTime {
			r.Report(r.incidentOf(g))
		} else {
			r.ended = append(r.ended, g...)
		}
	}
}

func (r *run) held() (all []*incident.Incident) {
	episodes := slices.Clone(r.ended)
	for _, s := range r.screens {
		for t := range maps.Values(s.tracks) {
			if t.episode != nil && t.episode.isVisible() {
				episodes = append(episodes, t.episode)
			}
		}
	}
	told := map[identity]*incident.Incident{}
	for _, g := range group(episodes) {
		in := r.incidentOf(g)
		told[identity{in.Client, in.T, in.Cause}] = in
		all = append(all, in)
	}
	r.told = told
	return all
}

// group joins the episodes of one client that overlap and have one cause. It returns the groups in order of time.
func group(episodes []*episode) (groups [][]*episode) {
	slices.SortFunc(episodes, func(a, b *episode) int {
		return cmp.Or(cmp.Compare(a.from, b.from), a.client.Compare(b.client), a.id.Compare(b.id))
	})
	type open struct {
		index int
		until time.Duration
	}
	newest := map[identity]open{}
	for _, e := range episodes {
		key := identity{client: e.client, cause: e.leading().cause()}
		last, found := newest[key]
		if !found || e.from > last.until || slotOf(e.from) != slotOf(groups[last.index][0].from) {
			last, groups = open{len(groups), e.to}, append(groups, nil)
		}
		groups[last.index] = append(groups[last.index], e)
		newest[key] = open{last.index, max(last.until, e.to)}
	}
	return groups
}

func (r *run) incidentOf(episodes []*episode) *incident.Incident {
	worst := slices.MaxFunc(episodes, func(a, b *episode) int { return cmp.Compare(a.severity(), b.severity()) })
	why := worst.leading()
	g := &Glitch{
		Client: worst.client, T: episodes[0].from, Entities: []record.ID{worst.id}, Look: worst.look(), Distance: worst.peak, RenderTick: episodes[0].renderTick,
		Cause: why.cause(), Certainty: worst.certainty(), Fault: why.isFault(), OfTheNetwork: why.late, setup: r.Setup,
	}
	for _, e := range episodes {
		g.Duration = max(g.Duration, e.to-g.T)
		g.lines = append(g.lines, e.lines...)
		if !slices.Contains(g.Entities, e.id) {
			g.Entities = append(g.Entities, e.id)
		}
	}
	g.Next = r.Say(g.Next)
	g.story = worst.story(len(g.Entities)-1, r.Units)
	g.Explanation = g.Qualify(g.story + " " + why.evidence(r.Setup))
	if before := r.told[identity{g.Client, g.T, g.Cause}]; before != nil && before.Explanation == g.Explanation && before.Duration == g.Duration {
		return before
	}
	return g.Incident()
}
