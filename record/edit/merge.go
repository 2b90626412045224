package edit

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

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

// MergeInputs writes one server's and its clients' seekable recordings to out on the server's timeline,
// and returns how each client's clock was aligned, in the order given. That order changes nothing in what is written.
//
// A client's file that names the server's match and cannot be placed on its clock is left out, as is an empty one, and
// its Alignment says why. If it had shots, moves or corrections, the result counts as damaged. It is an error if no file can be placed.
//
// If no file has a server's ticks, they are the peers of a rollback game. Each then has an Alignment, and must be placed.
func MergeInputs(out io.Writer, files []Input) ([]Alignment, error) {
	server, clients, err := surveyAll(files)
	if err != nil {
		return nil, err
	}
	if server == nil {
		return mergePeers(out, clients)
	}
	alignments := make([]Alignment, len(clients))
	var sources []*source
	var refusal error // for the first file with events that is left out
	playIsLost := false
	for i, client := range clients {
		placed, err := server.place(client, &alignments[i])
		switch {
		case err == nil:
			sources = append(sources, placed)
		case !server.canDoWithout(client, err):
			return nil, server.refusal(client, err)
		case client.count == 0:
			alignments[i].LeftOut = "it has no events"
		default:
			alignments[i].LeftOut = err.Error()
			refusal = cmp.Or(refusal, server.refusal(client, err))
			playIsLost = playIsLost || client.plays
		}
	}
	if len(sources) == 0 && refusal != nil {
		return nil, refusal
	}
	slices.SortFunc(sources, func(a, b *source) int { return compareClients(a.survey, b.survey) })
	session, err := withSettingsOf(sources, mergedSession(server.Session(), sources))
	if err != nil {
		return nil, err
	}
	sources = slices.Insert(sources, 0, &source{survey: server})

	w, err := record.NewWriter(out, session, record.Lossless())
	if err != nil {
		return nil, err
	}
	slices.SortFunc(clients, compareClients)
	end, err := interleave(w, sources, levelOf(append([]*survey{server}, clients...)))
	if playIsLost { // or else a gate would take that client for one that was never recorded
		w.Write(lossAt(end, "a client's file could not be merged"))
	}
	return alignments, cmp.Or(w.Close(), err)
}

// place puts a client's file on the server's clock, and fills in its Alignment.
func (s *survey) place(client *survey, a *Alignment) (*source, error) {
	a.Name = client.Name()
	found, err := s.align(client)
	if errors.Is(err, errUnsteady) {
		client, found, err = s.alignWithSteps(client)
	}
	if err != nil {
		return nil, err
	}
	*a = found
	a.Name = client.Name()
	a.Respelled = client.respell.ID != nil
	return &source{survey: client, alignment: a, steady: steadier{ahead: client.steps}, change: record.Mapping{Time: a.apply, ID: client.respell.ID}}, nil
}

// canDoWithout reports whether the merge goes on without a file that could not be placed. If nothing
// shows that the file is from this match, it more likely was given by mistake.
func (s *survey) canDoWithout(client *survey, why error) bool {
	_, foreign := errors.AsType[otherMatch](why)
	return !foreign && (s.namesSameMatch(client) || client.count == 0)
}

func (s *survey) refusal(client *survey, why error) error {
	if _, foreign := errors.AsType[otherMatch](why); foreign {
		return fmt.Errorf("%s is not from the same match as %s: %w", client.Name(), s.Name(), why)
	}
	return fmt.Errorf("%s cannot be put on the clock of %s: %w", client.Name(), s.Name(), why)
}

// mergedSession also notes in each client's Alignment what of its session is not taken.
func mergedSession(session record.Session, clients []*source) record.Session {
	session.Side, session.Rules, session.Clip = "", "", record.Opt[record.Clip]{} // no one process made it
	var theirs []record.Session
	for _, client := range clients {
		theirs = append(theirs, client.respell.Apply(client.Session()).(record.Session))
	}
	session, overruled := filledIn(session, theirs)
	for i, client := range clients {
		scenery := theirs[i].Scenery
		client.alignment.OtherScenery = len(scenery) > 0 && !record.Equal(record.Tick{Entities: scenery}, record.Tick{Entities: session.Scenery})
		client.alignment.Overruled = strings.Join(overruled[i], ", ")
	}
	return session
}

// withSettingsOf adds each client's settings to the session, as holding for that client alone.
func withSettingsOf(clients []*source, session record.Session) (record.Session, error) {
	settings, understood := session.Settings()
	ofServer := len(settings)
	for _, file := range clients {
		own, _ := file.Session().Settings()
		for _, id := range slices.SortedFunc(maps.Keys(file.clients), record.ID.Compare) {
			for _, setting := range own {
				if setting.Client.IsZero() || setting.Client.String() == id.String() {
					setting.Client = id
					settings = append(settings, setting)
				}
			}
		}
	}
	if !understood || len(settings) == ofServer {
		return session, nil
	}
	return session.WithSettings(settings)
}

// surveyAll returns no server for the peers of a rollback game.
func surveyAll(files []Input) (server *survey, clients []*survey, err error) {
	for _, in := range files {
		s, err := surveyOf(in, record.Mapping{}, nil)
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
	if server == nil && slices.ContainsFunc(clients, func(s *survey) bool { return s.stepped != nil }) {
		return nil, clients, nil
	}
	if server == nil {
		return nil, nil, errors.New("none of the files holds a server's ticks, or a peer's steps")
	}
	for i, client := range clients {
		if client.spellings.differFrom(server.spellings) {
			clients[i], err = surveyOf(client.Input, record.Mapping{ID: server.spellings.respell}, nil)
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
	alignment *Alignment // nil for the server
	steady    steadier
	change    record.Mapping
	events    *stream
	head      record.Event
	begun     bool
}

func (s *source) advance() error {
	s.head = s.events.next()
	for s.head != nil && isMesh(s.head) {
		s.head = s.events.next()
	}
	if s.head != nil && s.change.Time != nil {
		s.head = s.change.Apply(s.steady.apply(s.head))
	}
	return s.Err()
}

// interleave keeps each file's own order, which is what ties a shot to its frame.
// The level goes first, so that it is there for every shot. It returns the time of the last event.
func interleave(w *record.Writer, sources []*source, level []record.Custom) (end time.Duration, err error) {
	for _, s := range sources {
		s.events = newStream(s.Input)
		if err := cmp.Or(s.Seek(math.MinInt64), s.advance()); err != nil {
			return end, err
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
			return end, nil
		}
		end = first.head.Time()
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
			return end, err
		}
	}
}
