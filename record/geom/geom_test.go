package geom

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestRayAgainstKnownShapes(t *testing.T) {
	up := Aim(Vec{400, 420, 0}, Vec{400, 0, 0}, 900)
	for name, c := range map[string]struct {
		shape         Shape
		margin, entry float64
	}{
		"dead centre":     {Shape{Center: Vec{400, 150, 0}, Radius: 20}, -20, 250},
		"touching":        {Shape{Center: Vec{420, 150, 0}, Radius: 20}, 0, 270},
		"behind":          {Shape{Center: Vec{400, 450, 0}, Radius: 20}, 10, 0},
		"out of range":    {Shape{Center: Vec{400, -505, 0}, Radius: 20}, 5, 900},
		"rectangle":       {Shape{Center: Vec{410, 300, 0}, Box: Vec{40, 4, 0}}, -4, 116},
		"turned wall":     {Shape{Center: Vec{410, 300, 0}, Box: Vec{40, 4, 0}, Rot: AboutZ(math.Pi / 2)}, 6, -1},
		"capsule, end on": {Shape{Center: Vec{400, 150, 0}, Radius: 5, Capsule: Vec{0, 30, 0}}, -5, 235},
	} {
		got := up.Test(c.shape)
		if math.Abs(got.Margin-c.margin) > 1e-9 || c.entry >= 0 && math.Abs(got.Entry-c.entry) > 1e-9 {
			t.Errorf("%s: got %+v, want margin %v and entry %v", name, got, c.margin, c.entry)
		}
	}
}

func TestInvalidInputNeverHits(t *testing.T) {
	ball, nan := Shape{Radius: 5}, math.NaN()
	good := Aim(Vec{X: -9}, Vec{}, math.Inf(1))
	for name, a := range map[string]Approach{
		"aim equals origin": Aim(Vec{}, Vec{}, 9).Test(ball),
		"NaN origin":        Aim(Vec{X: nan}, Vec{}, 9).Test(ball),
		"NaN radius":        good.Test(Shape{Radius: nan}),
		"NaN box":           good.Test(Shape{Box: Vec{nan, 1, 1}}),
		"infinite centre":   good.Test(Shape{Center: Vec{X: math.Inf(1)}, Radius: 1}),
	} {
		if a.Hit() || !math.IsNaN(a.Margin) {
			t.Errorf("%s: got %+v, want a NaN margin", name, a)
		}
	}
}

// distance is the textbook signed distance from a point to a shape.
func distance(s Shape, p Vec, flat bool) float64 {
	p = s.Rot.Inverse().Rotate(p.Sub(s.Center))
	if s.Box == (Vec{}) {
		if s.Capsule != (Vec{}) {
			p = p.Sub(s.Capsule.Scale(clamp(p.Dot(s.Capsule)/s.Capsule.Dot(s.Capsule), -1, 1)))
		}
		return p.Len() - s.Radius
	}
	q := Vec{math.Abs(p.X), math.Abs(p.Y), math.Abs(p.Z)}.Sub(s.Box)
	if flat {
		q.Z = math.Inf(-1)
	}
	return Vec{max(q.X, 0), max(q.Y, 0), max(q.Z, 0)}.Len() + min(max(q.X, q.Y, q.Z), 0)
}

func TestRayAgreesWithBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	hits := 0
	for n := range 3000 {
		flat, aligned := n%2 == 0, n%5 == 0
		vec := func(lo, hi float64) Vec {
			pick := func() float64 {
				if x := lo + rng.Float64()*(hi-lo); !aligned {
					return x
				}
				return lo + float64(rng.IntN(3))*(hi-lo)/2 // parallel and touching cases
			}
			if flat {
				return Vec{pick(), pick(), 0}
			}
			return Vec{pick(), pick(), pick()}
		}
		s := Shape{Center: vec(-3, 3), Radius: 0.2 + 2*rng.Float64()}
		switch axis := vec(-1, 1); {
		case aligned:
		case flat:
			s.Rot = AboutZ(7 * axis.X)
		default:
			s.Rot = Quat{axis.X, axis.Y, axis.Z, rng.Float64()}
		}
		switch n % 3 {
		case 1:
			s.Capsule = vec(-3, 3)
		case 2:
			s.Box = vec(0.2, 3)
		}
		ray := Aim(vec(-6, 6), vec(-3, 3), 15*rng.Float64())
		if !ray.Valid() {
			continue
		}

		const samples = 2000
		step := ray.Range / samples
		least, entry := math.Inf(1), math.NaN()
		for i := samples; i >= 0; i-- {
			d := distance(s, ray.At(float64(i)*step), flat)
			if least = min(least, d); d <= 0 {
				entry = float64(i) * step
			}
		}
		got := ray.Test(s)
		if got.Margin > least+1e-9 || got.Margin < least-step-1e-9 {
			t.Fatalf("case %d: %+v against %+v: margin %v, sampling finds %v", n, ray, s, got.Margin, least)
		}
		if d := distance(s, ray.At(got.Along), flat); math.Abs(d-got.Margin) > 1e-9 {
			t.Fatalf("case %d: margin %v, but the distance at Along is %v", n, got.Margin, d)
		}
		if least < -1e-3 {
			hits++
			if math.Abs(got.Entry-entry) > step+1e-9 {
				t.Fatalf("case %d: %+v against %+v: entry %v, sampling finds %v", n, ray, s, got.Entry, entry)
			}
		}
	}
	if hits < 500 {
		t.Errorf("only %d cases were hits", hits)
	}
}

func TestSinCos(t *testing.T) {
	for x := -20.0; x < 20; x += 0.0137 {
		sin, cos := SinCos(x)
		if math.Abs(sin-math.Sin(x)) > 1e-14 || math.Abs(cos-math.Cos(x)) > 1e-14 {
			t.Fatalf("SinCos(%v) = %v, %v", x, sin, cos)
		}
	}
}

func TestSweepAgreesWithDistance(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	point := func() Vec { return Vec{rng.Float64() - 0.5, rng.Float64() - 0.5, rng.Float64() - 0.5}.Scale(4) }
	hits := 0
	for i := range 900 {
		turn := Quat{rng.Float64(), rng.Float64(), rng.Float64(), 1}
		shape := [...]Shape{{Radius: 0.6}, {Radius: 0.4, Capsule: Vec{Y: 0.7}, Rot: turn}, {Box: Vec{0.8, 0.4, 0.6}, Rot: turn}}[i%3]
		ray, radius := Aim(point(), point().Scale(0.5), 3), rng.Float64()-0.3
		least, first := math.Inf(1), math.Inf(1)
		for along := 3.0; along >= -1e-9; along -= 0.001 {
			gap := shape.Distance(ray.At(along)) - radius
			least = min(least, gap)
			if gap <= 0 {
				first = along
			}
		}
		a := ray.Sweep(shape, radius)
		if math.Abs(a.Margin-least) > 0.002 || least < -0.002 && math.Abs(a.Entry-first) > 0.002 {
			t.Fatalf("%+v against %+v with radius %v: %+v, want a margin of %v and an entry at %v", ray, shape, radius, a, least, first)
		}
		if a.Hit() {
			hits++
		}
	}
	if hits < 200 {
		t.Errorf("only %d hit", hits)
	}
}

func TestThenTurnsInOrder(t *testing.T) {
	q, r, v := Quat{1, 2, 3, 4}, Quat{-2, 1, 0, 1}, Vec{1, 2, -1}
	if got, want := q.Then(r).Rotate(v), r.Rotate(q.Rotate(v)); got.Dist(want) > 1e-12 || q.Then(q.Inverse()).Rotate(v).Dist(v) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}
