package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
)

func whatIfCommand() *cobra.Command {
	var policy explain.Policy
	var refuse bool
	accept := cli.Share(0.99)
	cmd := &cobra.Command{
		Use: "whatif FILE", Short: "Judge the shots again under other rules, and list the verdicts that flip", Args: cli.Args(1, 1),
		Example: "  replay whatif match.hsr --as-claimed\n  replay whatif match.hsr --max-rewind 24\n  replay whatif match.hsr --clamp --hitbox-scale 1.1\n  replay whatif match.hsr --accept 95%",
		RunE: func(cmd *cobra.Command, args []string) error {
			flags := cmd.Flags()
			policy.MaxRewindTicks.Set, policy.HitboxScale.Set = flags.Changed("max-rewind"), flags.Changed("hitbox-scale")
			policy.Clamp.Set = policy.Clamp.Value || refuse
			if limit, scale := policy.MaxRewindTicks.Value, policy.HitboxScale.Value; !(limit >= 0 && limit < 1e9 && scale > 0 && scale < 1e9) {
				return cli.Usage(cmd, errors.New("--max-rewind must be 0 or more, and --hitbox-scale above 0"))
			}
			return withFile(cmd, args[0], func(r *record.Reader) error {
				if policy.Clamp.Set && !policy.MaxRewindTicks.Set && !r.Session().MaxRewindTicks.Set {
					return fmt.Errorf("%s does not record its rewind limit: give one with --max-rewind", r.Name())
				}
				result, err := explain.WhatIf(r, policy)
				if err != nil {
					return err
				}
				return answer(cmd, whatIfJSON(result, float64(accept)), func(p *printer) { printWhatIf(p, result, accept, r.Session()) })
			})
		},
	}
	flags := cmd.Flags()
	flags.Float64Var(&policy.MaxRewindTicks.Value, "max-rewind", 0, "the rewind limit, in ticks, which at a tick_rate of 1000 are ms")
	flags.BoolVar(&policy.Clamp.Value, "clamp", false, "rewind a shot past the limit to the limit")
	flags.BoolVar(&refuse, "refuse", false, "refuse a shot past the limit")
	flags.BoolVar(&policy.NoRewind, "no-rewind", false, "test every shot against the present")
	flags.BoolVar(&policy.AsClaimed, "as-claimed", false, "test every shot against the truth at the tick that it claimed, as a faultless rewind would")
	flags.BoolVar(&policy.WholeTicks, "whole-ticks", false, "round the tick rewound to down")
	flags.Float64Var(&policy.HitboxScale.Value, "hitbox-scale", 1, "multiply the size of every target")
	flags.Var(&accept, "accept", "find the least limit that accepts this share of the shots")
	flags.Bool("json", false, "print one JSON object")
	cmd.MarkFlagsMutuallyExclusive("clamp", "refuse", "no-rewind")
	cmd.MarkFlagsMutuallyExclusive("max-rewind", "no-rewind")
	cmd.MarkFlagsMutuallyExclusive("as-claimed", "no-rewind")
	return cmd
}

func whatIfJSON(r *explain.Rejudged, accept float64) any {
	type ruling struct {
		explain.Judgement
		Part string          `json:"part,omitempty"`
		Hits []record.Struck `json:"hits,omitempty"`
	}
	spell := func(r explain.Ruling) ruling {
		spelt := ruling{Judgement: r.Judgement()}
		if len(r.Hits) > 0 {
			spelt.Part = r.Hits[0].Part
		}
		if len(r.Hits) > 1 {
			spelt.Hits = r.Hits
		}
		return spelt
	}
	type flip struct {
		Client record.ID `json:"client"`
		Shot   record.ID `json:"shot"`
		Pellet *int64    `json:"pellet,omitempty"`
		Was    ruling    `json:"was"`
		Now    ruling    `json:"now"`
	}
	flips := []flip{}
	for _, f := range r.Flips {
		flips = append(flips, flip{f.Shot.Client, f.Shot.ID, f.Shot.Row().Pellet, spell(f.Shot.Ruling()), spell(*f.Ruling)})
	}
	result := map[string]any{"judged": r.Judged, "unknown": r.Unknown, "flips": flips, "accept": accept, "bots": r.Bots, "projectiles": r.Projectiles, "settled": r.Settled, "raised": r.Raised}
	if limit := r.Limit(accept); limit.Set {
		result["limit_ticks"] = limit.Value
	}
	return result
}

func printWhatIf(p *printer, r *explain.Rejudged, accept cli.Share, s record.Session) {
	rows := [][]string{{"CLIENT", "SHOT", "TIME", "SEEN", "WAS", "WOULD BE"}}
	for _, f := range r.Flips {
		rows = append(rows, []string{
			f.Shot.Client.String(), f.Shot.Number(), explain.Clock(f.Shot.Time()),
			cmp.Or(string(f.Shot.OnScreen), "-"), f.Shot.Ruling().String(), f.Ruling.String(),
		})
	}
	if len(r.Flips) > 0 {
		p.table("", rows)
	}
	p.line("%d of %s flip.", len(r.Flips), plural(r.Judged, "verdict"))
	if r.Settled+r.Raised > 0 {
		p.line("That would settle %s, and raise %d.", plural(r.Settled, "dispute"), r.Raised)
	}
	if r.Bots > 0 {
		p.line("Left out: %s that the server fired for its bots.", plural(r.Bots, "shot"))
	}
	if r.Projectiles > 0 {
		p.line("Left out: %s. Under other rules a flight would end elsewhere, and only the game knows where.", plural(r.Projectiles, "projectile"))
	}
	if r.Unknown > 0 {
		p.line("%s could not be judged again: the verdict, the ray or the poses are missing or contradict each other, or a later leg decided.", plural(r.Unknown, "shot"))
	}
	if limit := r.Limit(float64(accept)); limit.Set {
		p.line("A limit of %s would accept %v of these shots.", limitInWords(limit.Value, s.TickRate), &accept)
	}
}

// limitInWords gives a rewind limit as a time, and as the number that --max-rewind takes.
func limitInWords(ticks, rate float64) string {
	if explain.IsTickless(rate) {
		return fmt.Sprintf("%.0f ms (--max-rewind %.0f)", 1000*ticks/rate, ticks)
	}
	return fmt.Sprintf("%s ticks (%.0f ms)", explain.Number(ticks), 1000*ticks/rate)
}
