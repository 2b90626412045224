package wire

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"testing"
)

func fullObjects(n int) []Object {
	objects, p := make([]Object, n), Pose{1, 2, 3, 4}
	for i := range objects {
		objects[i] = Object{Placed{uint16(i), 1, 9, p}, 3, [3]Pose{p, {X: float64(i % 2)}, p}}
	}
	return objects
}

var messages = []Message{
	&Hello{1}, &Challenge{1, 2}, &Join{1, 2}, &Welcome{1, 2, 3, Timing{60, 30, 6, 18}, 4}, &Full{}, &Ping{1}, &Pong{1, 2, 3}, &Bye{},
	&Input{1, 2, make([]uint8, Current.MaxControls()), make([]Shot, MaxShots)},
	&Snapshot{7, true, Match{1, 2, 3, 4}, Tally{1, 2, 3, 4, 5, 6.5}, fullObjects(3), 8},
	&Rockets{slices.Repeat([]Rocket{{1, 2, 3, 4, 5, Pose{X: 6, Y: 7}, Pose{X: 8, Y: 9}, Pose{X: 10, Y: 11}}}, MaxRockets)},
}

func sealed(b []byte) []byte { return le.AppendUint32(b, checksum(b)) }

func TestMessagesSurviveAndDamageDoesNot(t *testing.T) {
	for _, m := range messages {
		want := Envelope{Token: math.MaxUint64, Seq: 9, Message: m}
		data := Current.Encode(want)
		if got, fault := Current.Decode(data); fault != OK || !reflect.DeepEqual(got, want) {
			t.Errorf("%T: got %+v, %v", m, got.Message, fault)
		}
		for i := range data {
			flipped := bytes.Clone(data)
			flipped[i] ^= 1 << (i % 8)
			_, cut := Current.Decode(data[:i])
			if _, tampered := Current.Decode(flipped); cut == OK || tampered != Tampered {
				t.Fatalf("%T at byte %d: cut is %v, flipped is %v", m, i, cut, tampered)
			}
		}
	}
}

func TestSoundChecksumsAreNotEnough(t *testing.T) {
	ping := func() []byte { return Current.Encode(Envelope{Message: &Ping{}})[:headerSize+8] }
	for name, c := range map[string]struct {
		data []byte
		want Fault
	}{
		"another version": {sealed(append([]byte{byte(First)}, ping()[1:]...)), WrongVersion},
		"an unknown tag":  {sealed(append([]byte{byte(Current), 99}, ping()[2:]...)), Malformed},
		"too short":       {sealed(ping()[:headerSize+7]), Malformed},
		"too long":        {sealed(append(ping(), 0)), Malformed},
		"a NaN pose":      {Current.Encode(Envelope{Message: &Snapshot{Objects: []Object{{Rates: [3]Pose{{X: math.NaN()}}}}}}), Malformed},
		"too many keys":   {Current.Encode(Envelope{Message: &Input{Controls: make([]uint8, 200)}}), Malformed},
	} {
		if _, got := Current.Decode(c.data); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestSplitFillsButNeverOverfillsADatagram(t *testing.T) {
	parts, count := Current.Split(fullObjects(33)), 0
	for i, part := range parts {
		size := len(Current.Encode(Envelope{Message: &Snapshot{Objects: part}}))
		if count += len(part); size > MaxDatagram || i < len(parts)-1 && size < MaxDatagram-141 {
			t.Errorf("part %d has %d bytes", i, size)
		}
	}
	if count != 33 {
		t.Errorf("%d objects are in the parts", count)
	}
}

func TestWindow(t *testing.T) {
	var w Window
	for _, step := range []struct {
		seq   uint32
		fresh bool
	}{{1, true}, {3, true}, {3, false}, {2, true}, {1, false}, {100, true}, {37, true}, {36, false}, {3, false}} {
		if got := w.Accept(step.seq); got != step.fresh {
			t.Errorf("Accept(%d) = %v", step.seq, got)
		}
	}
}

// FuzzDecode mends the checksum, so that the fuzzer gets past it.
func FuzzDecode(f *testing.F) {
	for _, m := range messages {
		data := Current.Encode(Envelope{Message: m})
		f.Add(data[:len(data)-4])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		e, fault := Current.Decode(sealed(bytes.Clone(data)))
		if fault != OK {
			return
		}
		once := Current.Encode(e)
		if again, fault := Current.Decode(once); fault != OK || !bytes.Equal(Current.Encode(again), once) {
			t.Fatalf("%+v does not survive encoding: %v", e.Message, fault)
		}
	})
}
