package model

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// This file has what the index keeps of a rollback game. That is no state: states are read again at the cursor.

// peerLanes is the part of Lanes that only a peer of a rollback game has.
type peerLanes struct {
	IsPeer bool
	steps  int // how many it has made
	// drawnTicks has each tick that a frame was the first to draw, and drawnAt has when.
	drawnTicks []int64
	drawnAt    Times
}

// Serverless reports whether the recording is of a rollback game, with peers and no server.
func (x *Index) Serverless() bool { return x.hasPeers && len(x.Ticks) == 0 }

// ClientNoun returns what the recording's players are called: "client" or "peer".
func (x *Index) ClientNoun() string {
	if x.Serverless() {
		return "peer"
	}
	return "client"
}

// Peers returns the clients that simulate the game themselves, in order.
func (x *Index) Peers() []record.ID {
	return slices.DeleteFunc(slices.Clone(x.Order), func(id record.ID) bool { return !x.clients[id].IsPeer })
}

// stepOf also takes a step that lacks its state or its inputs. One that lacks both is the game's own event, such as a footstep.
func stepOf(e record.Custom) (record.Step, bool) {
	step, _ := e.Step()
	return step, step.State != "" || step.Inputs != ""
}

// addStepOrLoad parses only a few of them, which is enough to know the peers and the size of the world.
func (x *Index) addStepOrLoad(e record.Custom) {
	c := x.clients[e.Client]
	if c != nil && c.IsPeer {
		if c.steps++; c.steps%64 != 0 {
			return
		}
	}
	if step, ok := stepOf(e); ok {
		x.client(e.Client).IsPeer = true
		x.hasPeers = true
		x.survey(step.Entities)
	} else if _, isLoad := e.Load(); !isLoad {
		x.addOwn(e)
	}
}

func (c *peerLanes) addPeersFrame(f *record.Frame, t time.Duration) {
	tick := int64(max(-1e15, min(f.RenderTick, 1e15)))
	if last := Last(c.drawnTicks); c.IsPeer && (last == nil || *last != tick) {
		c.drawnTicks = append(c.drawnTicks, tick)
		c.drawnAt = append(c.drawnAt, t)
	}
}

// WhenDrawn returns when a peer first drew a tick. It is absent if it never did.
func (c *peerLanes) WhenDrawn(tick int64) record.Opt[time.Duration] {
	if i := slices.Index(c.drawnTicks, tick); i >= 0 {
		return record.Some(c.drawnAt[i])
	}
	return record.Opt[time.Duration]{}
}

// Desync is Shot for a desync.
func (m *Model) Desync() *explain.Desync { return selected[*explain.Desync](m) }

// Rollback is Shot for a rollback.
func (m *Model) Rollback() *explain.Rollback { return selected[*explain.Rollback](m) }

// IsOfPeers reports whether a kind is a desync or a rollback.
func IsOfPeers(kind *incident.Kind) bool {
	return kind == explain.DesyncKind || kind == explain.RollbackKind
}

// ShowsPeers reports whether the picture is of the peers of a rollback game, in place of one client and the server.
func (m *Model) ShowsPeers() bool {
	if m.Selected != nil {
		return IsOfPeers(m.Selected.Kind)
	}
	return m.Index.Serverless()
}

// AtSides reports whether the cursor rests on the selected desync or rollback, whose sides then take the place of the peers' screens.
func (m *Model) AtSides() bool {
	return m.Selected != nil && IsOfPeers(m.Selected.Kind) && m.Cursor == m.OwnMoment()
}

// desyncAt returns the one that is known to hold at a tick, or nil.
func (m *Model) desyncAt(tick int64) (found *explain.Desync) {
	for _, in := range m.ListOf(explain.DesyncKind).All {
		d := in.Facts.(*explain.Desync)
		if m.RoundOf(in) == m.Index.Round && !d.Alone && d.Tick <= tick && d.T <= m.Cursor.T {
			found = d
		}
	}
	if found == nil || found.Healed.Set && found.Healed.Value <= tick {
		return nil
	}
	return found
}

// PeerName returns what a heading calls a peer.
func PeerName(id record.ID) string { return "Peer " + Cut(id.String(), 24) }

// Cut makes a text from the recording printable, and leaves out its middle if it has more than some characters.
// The end is kept, since that is where two long paths or two floats differ.
func Cut(text string, most int) string {
	if len(text) > 8*most { // so that a huge value costs little
		text = text[:4*most] + text[len(text)-4*most:]
	}
	if runes := []rune(text); len(runes) > most {
		text = string(runes[:most/2]) + "…" + string(runes[len(runes)-most/2:])
	}
	return explain.Printable(text)
}

// ValueText words a piece of JSON, which is empty where a state lacks the field.
func ValueText(json string) string { return cmp.Or(Cut(json, 40), "missing") }
