package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/cmd/internal/gate"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

func verifyCommand() *cobra.Command {
	limits := gate.Limits{
		Corrections: gate.Bound{Name: "N"}, Correction: gate.Bound{Name: "distance"}, Glitches: gate.Bound{Name: "N"}, MinChecked: explain.MinChecked,
	}
	var design designFlag
	cmd := &cobra.Command{
		Use: "verify FILE...", Short: "Check integrity, re-judge every shot, fail on a desync, and re-simulate the bundled games", Args: cli.Args(1, -1),
		Example: "  replay verify recordings\n  replay verify nightly.jsonl --max-disputed 0 --min-shots 50 --json",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkCauses("--forbid", limits.Forbid, explain.Kinds()...); err != nil {
				return err
			}
			paths, err := expand(cmd, args)
			if err != nil {
				return err
			}
			passed := true
			verify := func(r *record.Reader) (*gate.Result, error) {
				r.AddByDesign(design...)
				return limits.Verify(r)
			}
			err = inParallel(cmd, paths, verify, func(_ string, v *gate.Result) error {
				passed = passed && v.OK
				return answer(cmd, v, func(p *printer) { printVerified(p, v) })
			})
			return cmp.Or(err, failedUnless(passed))
		},
	}
	design.add(cmd)
	flags := cmd.Flags()
	flags.Var(&limits.Disputed, "max-disputed", "fail with more disputed shots than this")
	flags.Var(&limits.Refused, "max-refused", "fail with more refused shots than this")
	flags.Var(&limits.Corrections, "max-corrections", "fail with more corrections than this; pushes, respawns and bumps do not count")
	flags.Var(&limits.Correction, "max-correction", "fail if such a correction moves a player further than this")
	flags.Var(&limits.Glitches, "max-glitches", "fail with more glitches than this; only those that the game could have avoided count")
	flags.StringSliceVar(&limits.Forbid, "forbid", nil, "fail if a shot, a correction or a glitch has one of these causes")
	flags.IntVar(&limits.MinShots, "min-shots", 0, "fail with fewer shots than this that have both a frame and a verdict")
	flags.BoolVar(&limits.NoFindings, "no-findings", false, "fail if replay stats would report a systematic fault that is not by design")
	flags.Var(&limits.MinChecked, "min-checked", "fail a limit if holes in the recording leave it less than this share of the match")
	flags.Bool("json", false, "print one JSON object a file")
	return cmd
}

func printVerified(p *printer, v *gate.Result) {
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
	disputed := fmt.Sprint(v.Disputed, " disputed")
	if v.DisputedByDesign > 0 {
		disputed += fmt.Sprintf(" (%d by design)", v.DisputedByDesign)
	}
	if v.DesyncScope != nil && v.Shots == 0 {
		p.judged(status, "%s: %s: %s, %s", v.File, status, events, plural(v.Desyncs, "desync"))
	} else {
		p.judged(status, "%s: %s: %s, %d of %s re-judged, %s; %s", v.File, status, events, v.Rejudged, plural(v.Shots, "shot"), disputed, resimulated)
	}
	if v.DesyncScope != nil {
		p.block("  ", v.DesyncScope.Text)
	}
	for _, c := range v.Checked {
		p.block("  ", fmt.Sprintf("%s could check %v", c.Limit, c.Checked))
	}
	for _, failure := range v.Failures {
		p.block("  ", failure)
	}
}
