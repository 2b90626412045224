package report

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
	"github.com/hindsight/hindsight/view"
)

func sections(s record.Session, notes []view.Note, leftOut []string, build string) (all []Section) {
	var settings, remarks strings.Builder
	setting := func(name string, value any) {
		if text := fmt.Sprint(value); text != "" {
			fmt.Fprintf(&settings, "%-17s %.600s\n", explain.Printable(name), explain.Printable(text))
		}
	}
	setting("game", s.Game)
	setting("build", cmp.Or(s.Build, "not recorded"))
	setting("rules", s.Rules)
	setting("tick_rate", s.TickRate)
	for i, o := range []record.Opt[float64]{s.MaxRewindTicks, s.InterpTicks, s.Range} {
		if o.Set {
			setting([]string{"max_rewind_ticks", "interp_ticks", "range"}[i], o.Value)
		}
	}
	for name, value := range s.Extra.Fields {
		setting(name, value)
	}
	setting("reported with", build)
	for _, n := range notes {
		fmt.Fprintf(&remarks, "%s  %s\n", explain.Clock(n.T), explain.Printable(n.Text))
	}

	if remarks.Len() > 0 {
		all = append(all, Section{"Notes", remarks.String()})
	}
	if leftOut != nil {
		all = append(all, Section{"Left out", strings.Join(leftOut, "\n") + "\n"})
	}
	return append(all, Section{"Settings", settings.String()})
}

// titleOf says what a report is about, such as "A correction".
func titleOf(in *incident.Incident) string {
	switch {
	case in.Kind == explain.ShotKind && in.Fault:
		return "A disputed shot"
	case strings.IndexAny(in.Kind.Name, "aeiou") == 0:
		return "An " + in.Kind.Name
	}
	return "A " + in.Kind.Name
}

// causeLead joins a title to the name of the cause, as surely as the proof allows.
func causeLead(in *incident.Incident) string {
	switch in.Proof {
	case incident.Shown:
		return ", whose cause is "
	case incident.Likely:
		return ", whose cause may be "
	}
	return ", with the cause "
}

// markdown keeps all text from the recording in code blocks, where it cannot be a link, a mention or HTML.
func markdown(out io.Writer, c *Contents, in *incident.Incident) error {
	text := fmt.Sprintf("## %s`%s`\n\n%s\n![The %s in slow motion](%[4]s.gif)\n\n", titleOf(in)+causeLead(in), in.Cause, fenced(c.Account), in.Kind.Name)
	for _, section := range c.Sections {
		text += "### " + section.Title + "\n\n" + fenced(section.Text) + "\n"
	}
	text += "### Open it\n\n" + fenced("replay "+shellWord(c.Name)+"\n")
	_, err := io.WriteString(out, text)
	return err
}

func fenced(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "text\n" + text + fence + "\n"
}

var plainName = regexp.MustCompile(`^\w[\w.+-]*$`)

// shellWord returns a file's name if it means the same to every shell, and otherwise a stand-in.
func shellWord(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return "THIS-REPORT.zip"
}
