package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/sim"
)

// ceiling is a flag for the most shots of a kind: a count, or a share such as 2%.
type ceiling struct {
	text  string
	count int
	share cli.Share
}

func (c *ceiling) Set(text string) (err error) {
	if *c = (ceiling{text: text}); strings.HasSuffix(text, "%") {
		return c.share.Set(text)
	}
	if c.count, err = strconv.Atoi(text); err != nil || c.count < 0 {
		return errors.New("want a count such as 0, or a share such as 2%")
	}
	return nil
}

func (c *ceiling) String() string { return c.text }
func (*ceiling) Type() string     { return "N|percent" }

func (c *ceiling) exceeded(n, of int) bool {
	return c.text != "" && n > c.count && float64(n) > float64(c.share)*float64(of)+1e-9
}

type thresholds struct {
	disputed, refused       ceiling
	corrections, correction bound
	forbid                  []string
	minShots                int
	noFindings              bool
}

// verification is the result for one file.
type verification struct {
	File         string     `json:"file"`
	OK           bool       `json:"ok"`
	Failures     []string   `json:"failures"`
	Events       int        `json:"events"`
	Gaps         int        `json:"gaps"`
	Shots        int        `json:"shots"`
	Rejudged     int        `json:"rejudged"`
	Disputed     int        `json:"disputed"`
	Refused      int        `json:"refused"`
	Compared     int        `json:"compared"`    // the shots of which it is known whether they are disputed
	Corrections  int        `json:"corrections"` // those that the game could have avoided
	Resimulation sim.Replay `json:"resimulation"`
}

func verifyCommand() *cobra.Command {
	limits := thresholds{corrections: bound{kind: "N"}, correction: bound{kind: "distance"}}
	var asJSON bool
	cmd := &cobra.Command{
		Use: "verify FILE...", Short: "Check integrity, re-judge every shot, and re-simulate the bundled games", Args: cli.Args(1, -1),
		Example: "  replay verify recordings\n  replay verify nightly.jsonl --max-disputed 0 --min-shots 50 --json",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkCauses("--forbid", limits.forbid, explain.Kinds()...); err != nil {
				return err
			}
			paths, err := expand(cmd, args)
			if err != nil {
				return err
			}
			var failed error
			p := &printer{out: cmd.OutOrStdout()}
			err = inParallel(cmd, paths, limits.verify, func(_ string, v *verification) error {
				if !v.OK {
					failed = cli.ErrFailed
				}
				if asJSON {
					p.json(v)
				} else {
					v.print(p)
				}
				return p.err
			})
			return cmp.Or(err, failed)
		},
	}
	flags := cmd.Flags()
	flags.Var(&limits.disputed, "max-disputed", "fail with more disputed shots than this")
	flags.Var(&limits.refused, "max-refused", "fail with more refused shots than this")
	flags.Var(&limits.corrections, "max-corrections", "fail with more corrections than this; pushes, respawns and bumps do not count")
	flags.Var(&limits.correction, "max-correction", "fail if such a correction moves a player further than this")
	flags.StringSliceVar(&limits.forbid, "forbid", nil, "fail if a shot or a correction has one of these causes")
	flags.IntVar(&limits.minShots, "min-shots", 0, "fail with fewer shots than this that have both a frame and a verdict")
	flags.BoolVar(&limits.noFindings, "no-findings", false, "fail if replay stats would report a systematic fault")
	flags.BoolVar(&asJSON, "json", false, "print one JSON object a file")
	return cmd
}

func (t *thresholds) verify(r *record.Reader) (*verification, error) {
	v := &verification{File: r.Name(), Failures: []string{}}
	var measureFrames func(explain.FrameStats)
	if t.noFindings {
		measureFrames = func(explain.FrameStats) {}
	}
	analyzer, replayer := explain.NewAnalyzer(r.Session(), measureFrames), sim.NewReplayer(r.Session(), nil)
	var shots shotChecks
	corrections := correctionChecks{units: r.Session().Units}
	analyzer.Stream(func(s *explain.Shot) { shots.add(t, v, s) }, func(c *explain.Correction) { corrections.add(t, v, c) })
	for e := range r.Events() {
		analyzer.Add(e)
		replayer.Add(e)
		if v.Events++; e.Type() == "gap" {
			v.Gaps++
		}
	}
	analyzer.Finish()
	for _, w := range r.Warnings() {
		if w.Damage {
			v.fail("%s", w.Text)
		}
	}
	coverage := analyzer.Coverage()
	t.checkShots(v, &shots, coverage)
	t.checkCoverage(v, coverage)
	t.checkCorrections(v, &corrections, coverage)
	if t.noFindings {
		for _, f := range analyzer.Stats().Findings {
			v.fail("client %v: %s", f.Client, f.Text)
		}
	}
	if v.Resimulation = replayer.Result(); v.Resimulation.Divergence != nil {
		v.fail("re-simulation diverges (-recorded +re-simulated) %v", v.Resimulation.Divergence)
	}
	v.OK = len(v.Failures) == 0
	return v, r.Err()
}

func (v *verification) fail(format string, args ...any) {
	v.Failures = append(v.Failures, fmt.Sprintf(format, args...))
}

// failureList names the first of the shots, or of the corrections, that fail.
type failureList struct {
	listed []string
	more   int
}

const maxListed = 10_000

func (l *failureList) fail(format string, args ...any) {
	if len(l.listed) < maxListed {
		l.listed = append(l.listed, fmt.Sprintf(format, args...))
	} else {
		l.more++
	}
}

func (l *failureList) addTo(v *verification, noun string) {
	v.Failures = append(v.Failures, l.listed...)
	if l.more > 0 {
		v.fail("and so on, for %s", plural(l.more, "more "+noun))
	}
}

// shotChecks takes a file's shots one at a time.
type shotChecks struct {
	failureList
	complete int
}

func (c *shotChecks) add(t *thresholds, v *verification, s *explain.Shot) {
	count := func(n *int, counts bool) {
		if counts {
			*n++
		}
	}
	v.Shots++
	count(&v.Rejudged, s.Consistent.Set)
	count(&v.Disputed, s.Disputed.Value)
	count(&v.Refused, s.Verdict == record.Refused && s.Cause != explain.Bot)
	count(&c.complete, s.Compared())
	who := func() string { return explain.Printable(fmt.Sprintf("client %v, shot %v", s.Client, s.Number())) }
	if !s.Consistent.Or(true) {
		c.fail("%s: the verdict, %v, does not follow from the server's own %s and poses", who(), s.Ruling(), map[bool]string{false: "ray", true: "path"}[s.Flights != nil])
	} else if slices.Contains(t.forbid, string(s.Cause)) {
		c.fail("%s: the cause is %s. %s", who(), s.Cause, s.Explanation)
	}
}

func (t *thresholds) checkShots(v *verification, shots *shotChecks, c explain.Coverage) {
	v.Compared = c.Compared
	shots.addTo(v, "shot")
	if t.disputed.exceeded(v.Disputed, c.Compared) {
		v.fail("%d of %d shots are disputed, more than %v", v.Disputed, c.Compared, &t.disputed)
	}
	if t.refused.exceeded(v.Refused, c.Judged) {
		v.fail("%d of %d shots are refused, more than %v", v.Refused, c.Judged, &t.refused)
	}
	if shots.complete < t.minShots {
		v.fail("%d shots have both a frame and a verdict, fewer than %d", shots.complete, t.minShots)
	}
}

// refusalCauses can be told from a server's recording alone. Every other cause needs both sides.
var refusalCauses = []explain.Cause{explain.TooOld, explain.Future, explain.Rule, explain.Duplicate}

// checkCoverage fails a threshold that had nothing to check, or that the shots which it could not check might have broken.
func (t *thresholds) checkCoverage(v *verification, c explain.Coverage) {
	check := func(flag string, limit ceiling, broken, checked, unchecked int) {
		switch {
		case checked == 0:
			v.fail("%s has nothing to check: %s", flag, c.Missing)
		case unchecked > 0 && !limit.exceeded(broken, checked) && limit.exceeded(broken+unchecked, checked+unchecked):
			v.fail("%s cannot be checked: %s", flag, c.Missing)
		}
	}
	none := ceiling{text: "0"}
	if t.disputed.text != "" {
		check("--max-disputed", t.disputed, v.Disputed, c.Compared, c.Unjudged+c.Unseen)
	}
	if t.refused.text != "" {
		check("--max-refused", t.refused, v.Refused, c.Judged, c.Unjudged)
	}
	forbid := slices.DeleteFunc(slices.Clone(t.forbid), onlyOfCorrections)
	if slices.ContainsFunc(forbid, func(cause string) bool { return !slices.Contains(refusalCauses, explain.Cause(cause)) }) {
		check("--forbid", none, 0, c.Compared, c.Unjudged+c.Unseen)
	} else if len(forbid) > 0 {
		check("--forbid", none, 0, c.Judged, c.Unjudged)
	}
	if t.noFindings && (c.Judged+c.Unjudged+c.Compared > 0 || c.Reconciled == 0) { // a finding runs through many shots, so it would show in any half of them
		check("--no-findings", ceiling{text: "50%", share: 0.5}, 0, c.Compared, c.Unjudged+c.Unseen)
	}
}

func (v *verification) print(p *printer) {
	status, resimulated := "FAILED", fmt.Sprintf("%d frames re-simulated", v.Resimulation.Frames)
	if v.OK {
		status = "ok"
	}
	if why := v.Resimulation.Skipped; why != "" {
		resimulated = "re-simulation skipped: " + why
	}
	events := plural(v.Events, "event")
	if v.Gaps > 0 {
		events += " with " + plural(v.Gaps, "gap")
	}
	p.judged(status, "%s: %s: %s, %d of %s re-judged, %d disputed; %s", v.File, status, events, v.Rejudged, plural(v.Shots, "shot"), v.Disputed, resimulated)
	for _, failure := range v.Failures {
		p.block("  ", failure)
	}
}
