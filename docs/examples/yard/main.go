// Yard records a scripted 3D match with a level, limbs and cameras. Its server has a bug: it rewinds four ticks too few.
//
//	go run ./docs/examples/yard yard.hsr
package main

import (
	"log"
	"math"
	"os"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
	"github.com/hindsight/hindsight/record/level"
)

// Times are in ticks.
const (
	tickRate = 60
	delay    = 4 // each way
	interp   = 3
	shortBy  = 4 // the bug
	length   = 8 * tickRate
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: yard OUT.hsr")
	}
	session := record.Session{Game: "yard", TickRate: tickRate, Units: "m", InterpTicks: record.Some[float64](interp), MaxRewindTicks: record.Some(30.0)}
	w, err := record.Create(os.Args[1], session.With(record.SessionDetails{Up: "y", Handed: "right"}), record.Lossless())
	if err != nil {
		log.Fatal(err)
	}
	play(w)
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
}

func play(w *record.Writer) {
	var walls level.Level
	walls.Add(yard())
	for _, e := range yard().Events(0) {
		w.Write(e)
	}
	underway := map[int]record.Shot{} // by the tick at which each reaches the server
	for tick := range length {
		now, t := float64(tick), time.Duration(tick)*time.Second/tickRate
		w.Write(record.Tick{T: t, Tick: int64(tick), Entities: slices.Concat(sniperAt(), runnerAt(now))})
		if shot, arrives := underway[tick]; arrives {
			w.Write(judge(shot, t, int64(tick), &walls))
		}
		drawn := now - delay - interp
		if drawn < 0 {
			continue
		}
		for _, client := range []record.ID{sniper, runner} {
			w.Write(record.Snapshot{T: t, Client: client, Tick: int64(tick - delay)})
		}

		// The sniper follows the head, and for every third shot the chest.
		number := tick / 24
		aim := runnerAt(drawn)[1+number%3/2].Pos.Add(geom.Vec{X: 0.03, Y: 0.02})
		w.Write(record.Frame{T: t, Client: sniper, RenderTick: drawn, Entities: slices.Concat(own(sniperAt()), runnerAt(drawn))}.
			WithCamera(record.Camera{Pos: sniperEye, Aim: aim, FOV: record.Some(60.0)}))
		w.Write(record.Frame{T: t, Client: runner, RenderTick: drawn, Entities: slices.Concat(sniperAt(), own(runnerAt(now)))}.
			WithCamera(record.Camera{Pos: runnerAt(now)[1].Pos, Aim: geom.Vec{X: 1, Y: 1.4}, FOV: record.Some(60.0)}))

		if tick%24 == 0 && tick < length-tickRate/2 {
			shot := record.Shot{T: t, Client: sniper, Shot: record.Int(number), Shooter: sniper, Origin: sniperEye, Aim: aim, RenderTick: drawn}
			shot = shot.With(record.ShotDetails{Weapon: "rifle", Wall: walls.Cast(geom.Aim(sniperEye, aim, math.Inf(1)))})
			w.Write(shot)
			underway[tick+delay] = shot
		}
	}
}

func judge(shot record.Shot, t time.Duration, tick int64, walls *level.Level) record.Verdict {
	used := shot.RenderTick + shortBy
	verdict := record.Verdict{
		T: t, Client: shot.Client, Shot: shot.Shot, Tick: tick, Outcome: record.Miss, RewindTick: record.Some(used), Rewound: runnerAt(used),
	}
	ray := geom.Aim(shot.Origin, shot.Aim, math.Inf(1))
	ray.Range = walls.Cast(ray).Or(ray.Range)
	var part string
	for _, row := range verdict.Rewound[1:] {
		shape, _ := row.Shape()
		if contact := ray.Test(shape); contact.Hit() {
			ray.Range = contact.Entry // only a nearer part can take its place
			verdict.Outcome, verdict.Target, part = record.Hit, row.ID, row.Part()
		}
	}
	return verdict.With(record.VerdictDetails{Part: part})
}
