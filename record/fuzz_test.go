package record

import (
	"bytes"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/record/internal/container"
)

// drain reads whatever can be read. Errors are the right answer to most input.
func drain(file []byte) (*Reader, []Event) {
	r, err := NewReader(bytes.NewReader(file), "fuzz")
	if err != nil {
		return nil, nil
	}
	var events []Event
	for e := range r.Events() {
		if events = append(events, Clone(e)); len(events) == 200 {
			break
		}
	}
	return r, events
}

// FuzzReader checks that no change to a file yields an event that was not written.
func FuzzReader(f *testing.F) {
	events := match(6*time.Second, 300*time.Millisecond)
	written := lines(events)
	f.Add(encode(f, events), int64(5e9))
	f.Fuzz(func(t *testing.T, file []byte, seek int64) {
		r, got := drain(file)
		if r == nil || r.Seek(time.Duration(seek)) != nil {
			return
		}
		if e, err := r.Next(); err == nil {
			got = append(got, e)
		}
		for _, e := range got {
			if line := AppendJSON(nil, e); e.Type() != "gap" && !bytes.Contains([]byte(written), line) {
				t.Fatalf("read an event that was never written: %s", line)
			}
		}
	})
}

// FuzzCodec gets past the checksums, and checks that whatever decodes also survives encoding.
func FuzzCodec(f *testing.F) {
	for seed := range uint64(4) {
		file := encode(f, chaoticEvents(seed, 25, false))
		c, err := container.Open(bytes.NewReader(file), int64(len(file)))
		b := container.Block{}
		for offset := container.Start; err == nil && b.Kind != container.ChunkStart; offset = b.End() {
			b, err = c.Next(offset)
		}
		contents, err := c.Load(b)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(contents)
	}
	f.Fuzz(func(t *testing.T, contents []byte) {
		_, decoded := drain(forge(t, contents, func(h *container.Header) { h.Events = 200 }))
		var events []Event
		for _, e := range decoded {
			if c, ok := e.(Custom); !ok || !coreType(c.Name) {
				events = append(events, e)
			}
		}
		if diff := cmp.Diff(lines(events), lines(readAll(t, open(t, encode(t, events))))); diff != "" {
			t.Fatal(diff)
		}
	})
}

// FuzzTrace checks that whatever is read prints as a trace that reads the same.
func FuzzTrace(f *testing.F) {
	f.Add([]byte(cleanTrace))
	f.Add([]byte("log\n[" + sessionLine + `,{"Type":"shot","t":1e-3,"client":"a","shot":1.0,"origin":{"x":NaN,"y":0},"aim":[0,0,0],"renderTick":2}]`))
	f.Add([]byte(sessionLine + lines(chaoticEvents(1, 12, true))))
	f.Add([]byte(sessionLine + `{"type":"own","t":"soon","t":0}`))
	f.Add([]byte(sessionLine + `{"type":"tick","t":1,"tick":1,"entities":[{"id":1,"pos":[0,0],"Radius":null,"radius":2,"Kind":{},"kind":"a"}]}`))
	for _, c := range printedTraces() {
		f.Add([]byte(c.trace))
	}
	f.Fuzz(func(t *testing.T, trace []byte) {
		r, events := drain(trace)
		if r == nil {
			return
		}
		printed := lines(append([]Event{r.Session()}, events...))
		again := open(t, []byte(printed))
		if diff := cmp.Diff(printed, lines(append([]Event{again.Session()}, readAll(t, again)...))); diff != "" {
			t.Fatal(diff)
		}
	})
}
