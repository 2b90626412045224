package explain

import (
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/steps"
)

// OwnEvent words an event of the game's own in one short line that is safe to print, such as "reload ammo=30 (client 2)".
// It reports false for an event that Hindsight reads or writes itself, and for an input, which only serves re-simulation.
func OwnEvent(e record.Custom) (text string, ok bool) {
	isKnown := e.Known() != ""
	if e.Known() == "step" || e.Known() == "load" { // which may also be a footstep, or the loading of a level
		step, ok := steps.Read(e)
		isKnown = ok && (step.State != "" || !step.IsLoad)
	}
	if isKnown || e.Name == "input" || e.Name == "merged" {
		return "", false
	}
	const longestLine = 160
	var line strings.Builder
	line.WriteString(shortened(e.Name))
	for name, value := range e.Extra.Fields {
		if line.Len() > longestLine {
			line.WriteString(" …")
			break
		}
		fmt.Fprintf(&line, " %s=%s", shortened(name), shortened(value))
	}
	if !e.Client.IsZero() {
		fmt.Fprintf(&line, " (client %s)", shortened(e.Client.String()))
	}
	return Printable(line.String()), true
}

func shortened(text string) string {
	if start := fmt.Sprintf("%.40s", text); start != text {
		return start + "…"
	}
	return text
}
