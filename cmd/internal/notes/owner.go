//go:build !js

package notes

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/hindsight/hindsight/record"
)

// owner names the recording that a notes file is for, which a path does not: another match may take its place.
// It is a sum of the session and the first events, so it holds while the recording grows, and for its import.
type owner struct {
	Events int    `json:"events"`
	Sum    string `json:"sum"`
}

// ownerEvents is some seconds of a game, by when any two matches differ.
const ownerEvents = 2048

func (open Opener) owner(events int) (owner, error) {
	r, err := open()
	if err != nil {
		return owner{}, err
	}
	var o owner
	sum := sha256.New()
	line := record.AppendJSON(nil, r.Session())
	sum.Write(line)
	for e := range r.Events() {
		if o.Events >= events {
			break
		}
		line = record.AppendJSON(line[:0], e)
		sum.Write(line)
		o.Events++
	}
	o.Sum = hex.EncodeToString(sum.Sum(nil)[:8])
	return o, r.Close() // an error in reading ends the recording, for this purpose
}

// owner remembers its last answer, since that takes seconds for a crowded game and others wait for the lock meanwhile.
func (b *Book) owner(events int) (o owner, err error) {
	if b.summed.Sum != "" && b.summed.Events == events {
		return b.summed, nil
	}
	o, err = b.open.owner(events)
	if err == nil {
		b.summed = o
	}
	return o, err
}

// owns reports whether the recording is the one named. A file that names none is anyone's.
// A recording that has been damaged since cannot show that it is, and gets the benefit of the doubt.
func (b *Book) owns(named *owner) (bool, error) {
	if named == nil {
		return true, nil
	}
	o, err := b.owner(named.Events)
	return o == *named || b.open.isDamagedWithin(named.Events), err
}

func (open Opener) isDamagedWithin(events int) bool {
	r, err := open()
	if err != nil {
		return false
	}
	defer func() { _ = r.Close() }() // only read
	for range r.Events() {
		events--
		if events <= 0 {
			break
		}
	}
	return slices.ContainsFunc(r.Warnings(), func(w record.Warning) bool { return w.Damage && !w.Unfinished })
}
