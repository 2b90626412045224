package shots_test

import (
	"testing"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/diagnoser/shots"
)

func TestWhatAPolicyMakesOfOneShot(t *testing.T) {
	limit := record.Some[float64]
	tooOld := func(s *stage) { s.session.MaxRewindTicks.Value = 9; s.refuse("too_old") }
	clamped := func(s *stage) { s.session.MaxRewindTicks.Value = 9; s.rewindTo(103) }
	fromTheFuture := func(s *stage) { s.shot.RenderTick = 113; s.refuse("future") }
	noPoses := func(s *stage) { s.verdict.RewindTick, s.verdict.Rewound = record.Opt[float64]{}, nil }
	// dies has the target dead on the server from tick 105 on. The verdict lists it as dead, or leaves it out.
	dies := func(listed bool) func(*stage) {
		return func(s *stage) {
			late(s)
			justDied(s)
			if !listed {
				s.verdict.Rewound = s.verdict.Rewound[1:]
			}
		}
	}
	// The shot hits on screen, and on the server up to tick 100.6.
	for name, c := range map[string]struct {
		plant  func(*stage)
		policy shots.Policy
		want   string
	}{
		"nothing changes":                {late, shots.Policy{}, "miss"},
		"as claimed":                     {late, shots.Policy{AsClaimed: true}, "hit flipped"},
		"as claimed, of a sound shot":    {healthy, shots.Policy{AsClaimed: true}, "hit"},
		"no rewind":                      {healthy, shots.Policy{NoRewind: true}, "miss flipped disputed"},
		"a larger hitbox":                {late, shots.Policy{HitboxScale: limit(1.5)}, "hit flipped"},
		"not large enough":               {late, shots.Policy{HitboxScale: limit(1.2)}, "miss"},
		"a lower limit":                  {healthy, shots.Policy{MaxRewindTicks: limit(11)}, "refused flipped disputed"},
		"a limit that just allows it":    {healthy, shots.Policy{MaxRewindTicks: limit(12)}, "hit"},
		"a lower limit that clamps":      {healthy, shots.Policy{MaxRewindTicks: limit(11), Clamp: record.Some(true)}, "miss flipped disputed"},
		"that clamps by too little":      {healthy, shots.Policy{MaxRewindTicks: limit(11.5), Clamp: record.Some(true)}, "hit"},
		"a wrong rewind within a limit":  {late, shots.Policy{MaxRewindTicks: limit(30)}, "miss"},
		"too old":                        {tooOld, shots.Policy{}, "refused disputed"},
		"too old, under a higher limit":  {tooOld, shots.Policy{MaxRewindTicks: limit(12)}, "hit flipped"},
		"too old, and clamped instead":   {tooOld, shots.Policy{Clamp: record.Some(true)}, "miss flipped disputed"},
		"clamped, under a higher limit":  {clamped, shots.Policy{MaxRewindTicks: limit(12)}, "hit flipped"},
		"one that is still too low":      {clamped, shots.Policy{MaxRewindTicks: limit(10)}, "miss"},
		"clamped, and refused instead":   {clamped, shots.Policy{Clamp: record.Some(false)}, "refused flipped disputed"},
		"refused by a rule":              {func(s *stage) { s.refuse("ammo") }, shots.Policy{NoRewind: true}, "refused disputed"},
		"from the future":                {fromTheFuture, shots.Policy{AsClaimed: true}, "refused disputed"},
		"the same, with no rewind":       {fromTheFuture, shots.Policy{NoRewind: true}, "miss flipped disputed"},
		"whole ticks":                    {func(s *stage) { s.rewindTo(100.9) }, shots.Policy{WholeTicks: true}, "hit flipped"},
		"no poses":                       {noPoses, shots.Policy{}, "miss"},
		"no poses, at whole ticks":       {noPoses, shots.Policy{WholeTicks: true}, "hit flipped"},
		"no poses, and a larger hitbox":  {noPoses, shots.Policy{HitboxScale: limit(1.5)}, "hit flipped"},
		"no ticks":                       {func(s *stage) { late(s); s.without("tick") }, shots.Policy{AsClaimed: true}, "unknown"},
		"no ticks, and a larger hitbox":  {func(s *stage) { late(s); s.without("tick") }, shots.Policy{HitboxScale: limit(1.5)}, "hit flipped"},
		"no shot, and so no ray":         {func(s *stage) { late(s); s.without("shot") }, shots.Policy{NoRewind: true}, "unknown"},
		"a verdict that does not follow": {func(*stage) {}, shots.Policy{NoRewind: true}, "unknown"},
		"the dead stay dead":             {dies(true), shots.Policy{AsClaimed: true}, "miss"},
		"though they are left out":       {dies(false), shots.Policy{AsClaimed: true}, "miss"},
		"one left out who is alive":      {func(s *stage) { late(s); s.verdict.Rewound = s.verdict.Rewound[1:] }, shots.Policy{AsClaimed: true}, "hit flipped"},
	} {
		s := newStage(1)
		c.plant(s)
		got := "unknown"
		if now := diagnoseUnder(&c.policy, s.session, s.events()).WhatIf; now != nil {
			got = string(now.Outcome) + map[bool]string{true: " flipped"}[now.Flipped] + map[bool]string{true: " disputed"}[now.Disputed]
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
