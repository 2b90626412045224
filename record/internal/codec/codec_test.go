package codec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// packed returns the size of records that it has checked to come back as they were.
func packed(t *testing.T, records []Record) int {
	t.Helper()
	block := encode(records)
	got, err := decode(block)
	if err != nil || !slices.EqualFunc(got, records, sameRecord) {
		t.Fatalf("%v\n got %.900s\nwant %.900s", err, fmt.Sprint(got), fmt.Sprint(records))
	}
	return len(block)
}

func withExtras(extras ...string) (records []Record) {
	for _, text := range extras {
		records = append(records, Record{Extra: text, Rows: []Row{{Attrs: Attrs{Extra: text}}}})
	}
	return records
}

func TestExtrasKeepEveryLetter(t *testing.T) {
	words := strings.Fields(`{ } [ ] , : " \" \ "a": "b7" - -0 0 00 . 0.0 1.50 7 1e-07 E+5 NaN 0.1 0.30000000000000004 0.10000000000000001
		123456789012345678901234567890 0.00000000000000000000000001 9007199254740993 999999999999999.9 100000000000000000 ü`)
	words = append(words, " ", "\x00", "\xff")
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		extras := make([]string, 30)
		for i := range extras {
			for range rng.IntN(9) {
				extras[i] += words[rng.IntN(len(words))]
			}
		}
		packed(t, withExtras(extras...))
	}
}

func TestExtraWithMorePiecesThanAChunkHolds(t *testing.T) {
	var text []byte
	for i := range maxPieces + 10 {
		text = fmt.Appendf(text, `"%x":1,`, i)
	}
	packed(t, withExtras(string(text), `{"late":1}`))
}

func TestResidualsOfEveryLength(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	want := []int64{math.MinInt64, 1, math.MaxInt64, -1}
	for range 5000 {
		want = append(want, int64(rng.Uint64())>>rng.IntN(64)|1, rng.Int64N(9)+1)
	}
	var w blockWriter
	var r blockReader
	var written, read gauge
	w.start()
	for _, n := range want {
		w.residual(&written, n)
	}
	block, _ := w.finish(nil)
	r.start(block)
	for i, n := range want {
		if got, _ := r.residual(&read); got != n || r.err != nil {
			t.Fatalf("residual %d is %d (%v), want %d", i, got, r.err, n)
		}
	}
}

func printed(format string, x float64) float64 {
	y, _ := strconv.ParseFloat(fmt.Sprintf(format, float32(x)), 64)
	return y
}

// However a game rounds or prints its numbers, it pays only for the digits that it has.
func TestNumbersCostWhatTheirDomainHolds(t *testing.T) {
	for _, c := range []struct {
		name  string
		round func(float64) float64
		bits  int // that a step of up to 1 at 100 needs
	}{
		{"whole", math.Round, 2},
		{"hundredths", func(x float64) float64 { return math.Round(x*100) / 100 }, 8},
		{"256ths", func(x float64) float64 { return math.Round(x*256) / 256 }, 9},
		{"float32", func(x float64) float64 { return float64(float32(x)) }, 18},
		{"shortest float32", func(x float64) float64 { return printed("%v", x) }, 18},
		{"nine digits", func(x float64) float64 { return printed("%.9g", x) }, 18},
	} {
		rng := rand.New(rand.NewPCG(3, 3))
		records := make([]Record, 100)
		rows := make([]Row, 20)
		for i := range records {
			for k := range rows {
				rows[k].ID.Num, rows[k].Values[Pos] = int64(k), c.round(100+rng.Float64())
			}
			records[i] = Record{Ints: [4]int64{int64(i)}, At: float64(i), Rows: slices.Clone(rows)}
		}
		if got := float64(8*packed(t, records)) / float64(len(records)*len(rows)); got > float64(c.bits)+1.5 {
			t.Errorf("%s: %.1f bits a number, want about %d", c.name, got, c.bits)
		}
	}
}

func TestPrintedFloat32sAreInTheirDomains(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for d, format := range map[domain]string{shortFloat32: "%v", nineDigits: "%.9g"} {
		outside := 0
		for range 10000 {
			outside += index(!d.holds(printed(format, math.Ldexp(rng.NormFloat64(), rng.IntN(30)-15))))
		}
		if outside > 10 {
			t.Errorf("%d of 10,000 float32s printed with %s are outside their domain", outside, format)
		}
	}
}

// A snapshot repeats its tick, part by part and with the game's own fields, whoever it leaves out.
func TestSnapshotsCostLittleBesideTheirTicks(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	var ticks, both []Record
	for n := range int64(50) {
		tick := Record{Ints: [4]int64{n}, At: float64(n)}
		for k := range int64(24) {
			part := strconv.FormatInt(k%3, 10)
			extra := fmt.Sprintf(`{"part":"%s","hp":%d}`, part, rng.IntN(1000))
			tick.Rows = append(tick.Rows, Row{ID: Key{Num: k / 3}, Part: part, Attrs: Attrs{Extra: extra}, Values: Values{Pos: rng.Float64()}})
		}
		snapshot, hidden := tick, 3*int(n/7)
		snapshot.Kind, snapshot.Rows = Received, slices.Delete(slices.Clone(tick.Rows), hidden, hidden+3)
		ticks, both = append(ticks, tick), append(both, tick, snapshot)
	}
	if alone, together := packed(t, ticks), packed(t, both); together > alone+alone/20 {
		t.Errorf("ticks take %d bytes, and %d with their snapshots", alone, together)
	}
}

func TestPathsAndRepeatedNumbersCostLittle(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	var straight, once, twice []Record
	for range 40 {
		path, x, step := `{"path":[[0,0]`, rng.IntN(1e6), rng.IntN(1e3)
		for i := range 100 {
			path += fmt.Sprintf(",[%d,%.3f]", i, float64(x+i*step)/1e3)
		}
		straight = append(straight, withExtras(path + "]}")[0])
		straight[len(straight)-1].Rows = []Row{{}}

		ray := Record{Kind: other, Numbers: []float64{rng.Float64(), rng.Float64(), rng.Float64()}, Rows: []Row{{}}}
		copied := ray
		copied.Kind++
		once, twice = append(once, ray), append(twice, ray, copied)
	}
	if size := packed(t, straight); size > 40*30 {
		t.Errorf("40 straight paths of 100 points take %d bytes", size)
	}
	if alone, together := packed(t, once), packed(t, twice); together > alone+alone/10 {
		t.Errorf("rays take %d bytes, and %d with their copies", alone, together)
	}
}
