package explain

import "github.com/hindsight/hindsight/record/internal/diagnoser/glitches"

// GlitchKind is that of the incidents whose Facts are a *Glitch.
var GlitchKind = glitches.Kind

// Glitch is a stretch in which a client drew others moving visibly otherwise than the server moved them.
type Glitch = glitches.Glitch

// Look is what a glitch looked like to the player.
type Look = glitches.Look

// The looks.
const (
	Freeze = glitches.Freeze
	Jump   = glitches.Jump
	Judder = glitches.Judder
	Vanish = glitches.Vanish
)

// The causes of a glitch, besides that of a wrong snapshot and NoEvidence. GlitchKind.Causes says what each means.
const (
	Network     = Cause(glitches.Network)
	ServerStall = Cause(glitches.ServerStall)
	ClientStall = Cause(glitches.ClientStall)
	UnevenClock = Cause(glitches.Clock)
	Blend       = Cause(glitches.Blend)
	Overshoot   = Cause(glitches.Overshoot)
	Source      = Cause(glitches.Source)
	LeftOut     = Cause(glitches.NotSent)
)

// Glitches is Incidents for glitches.
func (a *Analyzer) Glitches() []*Glitch { return convert(a.Incidents(GlitchKind), factsOf[*Glitch]) }
