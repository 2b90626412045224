package bench

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// Barrage is a 3D game for measuring diagnosis: four players, who each fire on every one of their 100 frames a
// second. The server runs at 50 Hz. Crates stand around the field, so a ray that misses goes on among them.
func Barrage(crates int) Game {
	const players, behind, delay = 4, 6, 3
	s := record.Session{TickRate: 50, Game: "barrage", Units: "m", InterpTicks: record.Some(3.0)}
	rng := rand.New(rand.NewPCG(3, 3))
	for n := range crates {
		sin, cos := math.Sincos(2 * math.Pi * rng.Float64())
		pos := geom.Vec{X: cos, Z: sin}.Scale(20 + 200*rng.Float64())
		s.Scenery = append(s.Scenery, record.Entity{ID: record.Int(1000 + n), Pos: pos, Box: geom.Vec{X: 1, Y: 2, Z: 1}, Blocks: true})
	}
	truth := func(tick float64) (world []record.Entity) {
		for n := range players {
			sin, cos := math.Sincos(tick/100 + float64(n)*math.Pi/2)
			world = append(world, record.Entity{ID: record.Int(n + 1), Pos: geom.Vec{X: single(9 * cos), Z: single(6 * sin)}, Radius: 0.4})
		}
		return world
	}
	return Game{s, func(length time.Duration, emit func(record.Event)) {
		rng := rand.New(rand.NewPCG(4, 4))
		var underWay []record.Shot
		for frame := range int64(length / (10 * time.Millisecond)) {
			now, tick := time.Duration(frame)*10*time.Millisecond, frame/2
			if frame%2 == 0 {
				emit(record.Tick{T: now, Tick: tick, Entities: truth(float64(tick))})
			}
			for len(underWay) > 0 && now-underWay[0].T >= delay*20*time.Millisecond {
				shot := underWay[0]
				others := slices.DeleteFunc(blended(truth, shot.RenderTick), func(e record.Entity) bool { return e.ID == shot.Shooter })
				emit(verdict(now, tick, shot, others))
				underWay = underWay[1:]
			}
			drawnAt := float64(frame)/2 - behind
			drawn := blended(truth, drawnAt)
			for n := 0; n < players && drawnAt >= 0; n++ {
				client := drawn[n].ID
				if frame%2 == 0 {
					emit(record.Snapshot{T: now, Client: client, Tick: tick - delay, Entities: truth(float64(tick - delay))})
				}
				emit(record.Frame{T: now, Client: client, RenderTick: drawnAt, Entities: drawn})
				aim := drawn[(n+1+rng.IntN(players-1))%players].Pos.Add(geom.Vec{Y: single(rng.NormFloat64() / 3)})
				shot := record.Shot{T: now, Client: client, Shot: record.Int(frame), Origin: drawn[n].Pos, Aim: aim, RenderTick: drawnAt, Shooter: client}
				emit(shot)
				underWay = append(underWay, shot)
			}
		}
	}}
}

func blended(truth func(float64) []record.Entity, tick float64) []record.Entity {
	from := math.Floor(tick)
	world, next := truth(from), truth(from+1)
	for i := range world {
		world[i] = world[i].Blend(&next[i], tick-from)
	}
	return world
}
