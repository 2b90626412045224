package check

import (
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/registry"
)

// Piece is something that a recording can hold.
type Piece struct {
	// Name is an event's type, or a type and one of its fields, such as "verdict.rewound".
	Name string `json:"name"`
	// Count is how many events have it.
	Count int `json:"count,omitempty"`
	// Adds says what it is good for.
	Adds string `json:"adds"`
}

// contents is what a recording has: its session, and a count of each piece. Every check may consult it.
type contents struct {
	session record.Session
	counts  map[string]int // by the name of a Piece
	// These decide which pieces the game has any use for.
	solid, projectiles bool
}

// maxTypes bounds the memory for a game's own types of event.
const maxTypes = 256

func (c *contents) note(name string, present bool) {
	if present && (len(c.counts) < maxTypes || c.counts[name] > 0 || strings.Contains(name, ".")) {
		c.counts[name]++
	}
}

func (c *contents) has(name string) bool { return c.counts[name] > 0 }

// firstOfKind is how many events of a type are looked into for what they all have.
const firstOfKind = 8

func (c *contents) add(e *event) {
	name := e.at.Type
	switch v := e.Event.(type) {
	case record.Frame:
		if c.counts[name] < firstOfKind || c.has("frame.camera") && v.Extra != "" {
			c.note("frame.camera", c.has("frame.camera") || v.Camera().Set)
		}
		c.note("frame.confirmed", strings.Contains(string(v.Extra), `"confirmed":`) && c.has("step"))
		c.addRows(v.Entities)
	case record.Tick:
		c.addRows(v.Entities)
	case record.Shot:
		c.projectiles = c.projectiles || e.shot.Projectile
		c.note("shot.shooter", !v.Shooter.IsZero())
		c.note("shot.weapon", e.shot.Weapon != "")
		c.note("shot.wall", e.shot.Wall.Set)
		c.note("shot.leg", e.shot.Leg.Set)
		c.note("shot.effect", e.shot.Effect != "")
	case record.Verdict:
		c.note("verdict.rewind_tick", v.RewindTick.Set)
		c.note("verdict.rewound", v.Rewound != nil)
		c.note("verdict.origin", v.Origin.Set && v.Aim.Set)
		c.note("verdict.render_tick", v.RenderTick.Set)
		c.note("verdict.received", v.Received.Set)
		c.note("verdict.path", len(e.verdict.Path) > 0)
		c.note("verdict.leg", e.verdict.Leg.Set)
		c.note("verdict.range", e.verdict.Range.Set)
		c.note("verdict.effect", e.verdict.Effect != "")
	case record.Custom:
		name = strings.ToLower(name)
		if fits := registry.Find(v.Known()).Fits; c.counts[name] < firstOfKind && fits != nil && !fits(v) {
			return
		}
		c.addFields(name, string(v.Extra))
	}
	c.note(name, true)
}

// addFields looks for names in the text of an event, since parsing each move again would slow every command.
func (c *contents) addFields(name, text string) {
	switch name {
	case "move":
		c.note("move.replay", strings.Contains(text, `"side":"replay"`))
		c.note("move.received", strings.Contains(text, `"received":`))
		c.note("move.tied", strings.Contains(text, `"tied":[`))
	case "step":
		c.note("step.entities", strings.Contains(text, `"entities":[`))
		c.note("step.predicted", strings.Contains(text, `"predicted":[`))
	case "impact":
		c.note("impact.effect", strings.Contains(text, `"effect":{`))
	}
}

// rewinds reports whether a game has lag compensation, as far as its session says.
func rewinds(s record.Session) bool { return s.MaxRewindTicks.Or(1) != 0 }

func (c *contents) addRows(rows []record.Entity) {
	if len(rows) > 0 && !c.solid {
		c.solid = rows[0].Pos.Z != 0 || rows[len(rows)-1].Pos.Z != 0
	}
}

// pieces returns what the recording has, and what else this game could use.
func (c *contents) pieces() (has, missing []Piece) {
	s := c.session
	has, missing = []Piece{}, []Piece{}
	list := func(name string, count int, wanted bool, adds string) {
		if count > 0 {
			has = append(has, Piece{name, count, adds})
		} else if wanted {
			missing = append(missing, Piece{name, 0, adds})
		}
	}
	piece := func(name string, wanted bool, adds string) { list(name, c.counts[name], wanted, adds) }
	setting := func(name string, set, wanted bool, adds string) {
		count := 0
		if set {
			count = 1
		}
		list("session."+name, count, wanted, adds)
	}
	shots, verdicts, details := c.has("shot"), c.has("verdict"), s.Details()
	elsewhere := func(side string, present bool) string {
		if present {
			return ""
		}
		return fmt.Sprintf(" If the %s writes a file of its own, join the two with replay merge.", side)
	}
	server, client := c.has("tick") || verdicts, c.has("frame") || c.has("snapshot") || shots

	const confirms = "Says which results are final. Without it, no two peers are compared."
	if c.has("step") {
		piece("step", true, "Each tick as a peer simulated it, to compare with the other peers' results.")
		piece("step.predicted", true, "Tells a guess that was never corrected from an input that changed on its way.")
		piece("step.entities", true, "Draws a rollback or a desync, and measures how far a rollback moved things.")
		piece("load", true, "Lists the rollbacks, and shows a field that the game does not save.")
	}
	if c.has("step") && !server && !shots { // the peers need nothing of what follows
		piece("frame", true, "What the player saw.")
		piece("frame.confirmed", true, confirms)
		setting("units", s.Units != "", true, "Names the unit of every distance.")
		setting("match", !s.Match.IsZero(), true, "Keeps the files of two matches from being merged.")
		return has, missing
	}
	piece("tick", true, "The server's truth, which everything else is measured against."+elsewhere("server", server))
	piece("snapshot", true, "Shows loss and an empty buffer, and tells bad data received from bad drawing.")
	piece("frame", true, "What the player saw. Without it, no shot can be called disputed."+elsewhere("client", client))
	piece("frame.confirmed", c.has("step"), confirms)
	piece("shot", true, "The ray that the player fired, and the tick that it claimed.")
	piece("verdict", true, "What the server made of each shot.")
	piece("shot.shooter", shots, "Keeps a shot from hitting the player who fired it, and shows a mispredicted muzzle.")
	piece("shot.weapon", shots, "Finds a fault that only one weapon has.")
	piece("shot.wall", shots && s.Scenery == nil && !c.has("mesh"), "Tells a shot that the level stopped from a miss.")
	piece("shot.leg", c.has("verdict.leg") && shots, "If the client predicts bounces, compares each with the server's.")
	piece("shot.effect", shots, "With the verdict's, finds a hit that did something else on the server, such as less damage.")
	piece("verdict.rewind_tick", verdicts && rewinds(s), "Shows a rewind to the wrong time, or one that stopped at its limit.")
	piece("verdict.rewound", verdicts, "Shows a bad history or another hitbox, and lets each verdict be judged again.")
	piece("verdict.origin", verdicts, "With aim, shows that the server tested another ray than the client fired.")
	piece("verdict.render_tick", verdicts, "Shows a claim that changed on its way, and gives a shot's age in a server's file alone.")
	piece("verdict.received", verdicts, "Tells the delay on the way up from the wait for a tick.")
	piece("verdict.leg", c.has("shot.leg") && verdicts, "Tells the stretches of a beam that bounces from a shot that was judged twice.")
	piece("verdict.range", c.has("verdict.leg"), "Says how far each leg of a beam reached.")
	piece("verdict.effect", verdicts, "What the hit did on the server, to compare with what the client expected.")
	piece("verdict.path", c.projectiles, "Where the server's projectile went.")
	piece("impact", c.projectiles, "How the client's own projectile ended, to compare with the server's.")
	piece("impact.effect", c.has("impact"), "What the projectile did on screen, to compare with the verdict's.")
	piece("move", true, "Says why a player was pulled back: a lost input, or a step that differs between the sides.")
	piece("move.replay", c.has("move"), `A move with "side":"replay" for each input replayed often proves a cause that was only likely.`)
	piece("move.received", c.has("move"), "Shows how early or late each input reached the server.")
	piece("move.tied", c.has("move"), "If bodies can be joined, as by a rope, names the one that pulled the player.")
	piece("correction", true, "Lists each time that a player was pulled back.")
	piece("frame.camera", c.solid && c.has("frame"), "Shows the player's own view, and an aim that was read at the wrong moment.")
	piece("mesh", c.solid, "Draws the level in the viewer.")
	setting("max_rewind_ticks", s.MaxRewindTicks.Set, verdicts, "Tells a shot that was past the limit from a wrong rewind.")
	setting("interp_ticks", s.InterpTicks.Set, true, "Shows how far behind the client means to draw.")
	setting("units", s.Units != "", true, "Names the unit of every distance.")
	setting("up", details.Up != "", c.solid, "With handed, makes pictures face the right way.")
	setting("by_design", details.ByDesign != "", false, "Names the findings that are the game's choice, so that they fail no verify.")
	setting("match", !s.Match.IsZero(), !server || !client, "Keeps the files of two matches from being merged.")
	return has, missing
}
