package edit

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/hindsight/hindsight/record"
)

// Merge is MergeInputs for recordings that have no notes beside them.
func Merge(out io.Writer, files []*record.Reader) ([]Alignment, error) {
	var inputs []Input
	for _, r := range files {
		inputs = append(inputs, Input{Reader: r})
	}
	return MergeInputs(out, inputs)
}

// MergeInputs writes one server's and its clients' seekable recordings, in any order,
// to out on the server's timeline, and returns how each client's clock was aligned.
func MergeInputs(out io.Writer, files []Input) ([]Alignment, error) {
	server, clients, err := surveyAll(files)
	if err != nil {
		return nil, err
	}
	sources, alignments := []*source{{survey: server}}, make([]Alignment, len(clients))
	for i, client := range clients {
		alignments[i], err = server.align(client)
		if err != nil {
			return nil, fmt.Errorf("%s is not from the same match as %s: %w", client.Name(), server.Name(), err)
		}
		alignments[i].Respelled = client.respell.ID != nil
		sources = append(sources, &source{survey: client, change: record.Mapping{Time: alignments[i].apply, ID: client.respell.ID}})
	}

	session := server.Session()
	session.Side, session.Rules, session.Clip = "", "", record.Opt[record.Clip]{} // no one process made it
	for i, client := range clients {
		s := client.respell.Apply(client.Session()).(record.Session)
		session = filledIn(session, s)
		alignments[i].OtherScenery = len(s.Scenery) > 0 && !record.Equal(record.Tick{Entities: s.Scenery}, record.Tick{Entities: session.Scenery})
	}
	w, err := record.NewWriter(out, session, record.Lossless())
	if err != nil {
		return nil, err
	}
	err = interleave(w, sources, levelOf(append([]*survey{server}, clients...)))
	return alignments, cmp.Or(w.Close(), err)
}

func surveyAll(files []Input) (server *survey, clients []*survey, err error) {
	for _, in := range files {
		s, err := surveyOf(in, record.Mapping{})
		switch {
		case err != nil:
			return nil, nil, err
		case len(s.ticks) == 0:
			clients = append(clients, s)
		case server != nil:
			return nil, nil, fmt.Errorf("%s and %s both hold a server's ticks: a match has one server", server.Name(), in.Name())
		default:
			server = s
		}
	}
	if server == nil {
		return nil, nil, errors.New("none of the files holds a server's ticks")
	}
	for i, client := range clients {
		if client.spellings.differFrom(server.spellings) {
			clients[i], err = surveyOf(client.Input, record.Mapping{ID: server.spellings.respell})
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return server, clients, checkOwners(append([]*survey{server}, clients...))
}

func checkOwners(files []*survey) error {
	owners := map[record.ID]*survey{}
	for _, s := range files {
		for id := range s.clients {
			if owner := owners[id]; owner != nil {
				return fmt.Errorf("%s and %s both hold client %q: give each connection once", owner.Name(), s.Name(), id)
			}
			owners[id] = s
		}
	}
	return nil
}

// filledIn returns the server's session with what only a client's says.
func filledIn(s, client record.Session) record.Session {
	s.InterpTicks = cmp.Or(s.InterpTicks, client.InterpTicks)
	s.MaxRewindTicks = cmp.Or(s.MaxRewindTicks, client.MaxRewindTicks)
	s.Range = cmp.Or(s.Range, client.Range)
	s.Bounds = cmp.Or(s.Bounds, client.Bounds)
	s.Units = cmp.Or(s.Units, client.Units)

	has, theirs := s.Details(), client.Details()
	all := record.SessionDetails{
		Up:        cmp.Or(has.Up, theirs.Up),
		Handed:    cmp.Or(has.Handed, theirs.Handed),
		Tolerance: cmp.Or(has.Tolerance, theirs.Tolerance),
		TickWrap:  cmp.Or(has.TickWrap, theirs.TickWrap),
	}
	if all == has {
		return s
	}
	return s.With(all)
}

// levelOf returns the files' meshes. One that several of them wrote is there once.
func levelOf(files []*survey) (meshes []record.Custom) {
	seen := map[record.Extra]bool{}
	for _, file := range files {
		for _, mesh := range file.meshes {
			if !seen[mesh.Extra] {
				meshes = append(meshes, mesh)
			}
			seen[mesh.Extra] = true
		}
	}
	return meshes
}

// source is a file being merged, with its next event on the server's clock.
type source struct {
	*survey
	change record.Mapping
	events *stream
	head   record.Event
	begun  bool
}

func (s *source) advance() error {
	s.head = s.events.next()
	for s.head != nil && isMesh(s.head) {
		s.head = s.events.next()
	}
	if s.head != nil && s.change.Time != nil {
		s.head = s.change.Apply(s.head)
	}
	return s.Err()
}

// interleave keeps each file's own order, which is what ties a shot to its frame.
// The level goes first, so that it is there for every shot.
func interleave(w *record.Writer, sources []*source, level []record.Custom) error {
	for _, s := range sources {
		s.events = newStream(s.Input)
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
		for _, mesh := range level {
			mesh.T = first.head.Time()
			w.Write(mesh)
		}
		level = nil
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
