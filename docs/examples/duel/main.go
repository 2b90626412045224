// Duel is a small 3D game in Go that records itself: two runners, and a door
// that the server forgets to rewind. Its test turns the recording into a test of the fix.
//
//	go run ./docs/examples/duel duel.hsr
package main

import (
	"log"
	"os"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

const (
	tickRate      = 64
	delay, interp = 4, 5.5 // ticks
	maxRewind     = 20
	reach         = 50 // metres
)

func world(tick int64) []record.Entity {
	swing := func(speed, phase float64) float64 {
		sin, _ := geom.SinCos(float64(float64(tick)/tickRate*speed) + phase)
		return sin
	}
	runner := func(id int, name string, x, z float64) record.Entity {
		return record.Entity{ID: record.Int(id), Name: name, Pos: geom.Vec{X: x, Y: 0.9, Z: z}, Radius: 0.3, Capsule: geom.Vec{Y: 0.6}}
	}
	return []record.Entity{
		runner(1, "near runner", 4*swing(1.1, 0), 9), runner(2, "far runner", 5*swing(0.8, 2), 13),
		{
			ID: record.Int(3), Kind: "door", Pos: geom.Vec{X: 3 * swing(1.7, 1), Y: 1.1, Z: 6},
			Box: geom.Vec{X: 0.6, Y: 1.1, Z: 0.08}, Quat: geom.Quat{Y: 0.28, W: 0.96}, Blocks: true,
		},
	}
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: duel FILE")
	}
	w, err := record.Create(os.Args[1], record.Session{
		Game: "duel", TickRate: tickRate, Units: "m", Range: record.Some[float64](reach),
		MaxRewindTicks: record.Some[float64](maxRewind), InterpTicks: record.Some(interp),
	}, record.Lossless())
	if err != nil {
		log.Fatal(err)
	}
	play(w)
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
}

func play(w *record.Writer) {
	var server Server
	client, gun := record.Int(1), geom.Vec{Y: 1.5}
	received, arriving := map[int64][]record.Entity{}, map[int64]record.Shot{}
	for tick := int64(1); tick <= 8*tickRate; tick++ {
		now := time.Duration(tick) * time.Second / tickRate
		truth := record.Tick{T: now, Tick: tick, Entities: world(tick)}
		server.Tick(truth)
		w.Write(truth)
		if shot, ok := arriving[tick]; ok {
			verdict := server.Judge(shot)
			verdict.T = now
			w.Write(verdict)
		}

		if sent := tick - delay; sent > 0 {
			received[sent] = world(sent)
			w.Write(record.Snapshot{T: now, Client: client, Tick: sent, Entities: received[sent]})
		}
		renderTick := float64(tick) - delay - interp
		drawn := blend(received, renderTick)
		if drawn == nil {
			continue
		}
		w.Write(record.Frame{T: now, Client: client, RenderTick: renderTick, Entities: drawn})
		if n := tick / 24; tick%24 == 0 {
			aim := drawn[n%2].Pos.Add(geom.Vec{X: float64(n%5-2) * 0.16, Y: 0.4})
			arriving[tick+delay] = record.Shot{T: now, Client: client, Shot: record.Int(n), Origin: gun, Aim: aim, RenderTick: renderTick}
			w.Write(arriving[tick+delay])
		}
	}
}
