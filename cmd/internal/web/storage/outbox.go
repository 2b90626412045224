package storage

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/hindsight/hindsight/cmd/internal/notes"
)

const outboxPrefix = "hindsight-unsaved-"

// parcel is the edits that one tab has not been able to save.
type parcel struct {
	Name  string       `json:"name"`
	File  fingerprint  `json:"file"`
	Edits []notes.Edit `json:"edits"`
}

// Outbox holds the edits of a served recording until the server has saved them, so that they outlast the page.
// It is a debrief.Outbox. It does what it can: if the browser has no storage, the viewer still has the edits and still warns.
type Outbox struct {
	store   Store
	file    *fingerprinter
	key     string   // of this tab's parcel
	own     parcel   // its fingerprint is made beforehand, since the file cannot be read once the server has gone
	adopted []string // the keys of the parcels that Held returned
}

// NewOutbox returns an empty one for a file that the server has under a name.
func NewOutbox(store Store, name string, file File) *Outbox {
	return &Outbox{store: store, file: newFingerprinter(file), key: outboxPrefix + strconv.FormatUint(rand.Uint64(), 36), own: parcel{Name: name}}
}

// Refresh takes the fingerprint again, which makes it more telling if the file has grown.
func (o *Outbox) Refresh() {
	if now, err := o.file.now(); err == nil {
		o.own.File = now
	}
}

// Held returns the edits that other pages left for this recording.
func (o *Outbox) Held() (edits []notes.Edit) {
	o.Refresh()
	stored, _ := o.store.Under(outboxPrefix)
	for _, key := range slices.Sorted(maps.Keys(stored)) {
		var p parcel
		if json.Unmarshal([]byte(stored[key]), &p) != nil || p.Name != o.own.Name || p.File.Size > o.own.File.Size {
			continue
		}
		if fits, _ := o.file.fits(p.File); fits {
			edits = append(edits, p.Edits...)
			o.adopted = append(o.adopted, key)
		}
	}
	return edits
}

// Hold replaces what is held, which includes what Held returned.
func (o *Outbox) Hold(edits []notes.Edit) {
	o.own.Edits = edits
	var text []byte
	if len(edits) > 0 {
		text, _ = json.Marshal(o.own) // any parcel can be
	}
	if o.store.Set(o.key, string(text)) != nil {
		return
	}
	for _, key := range o.adopted {
		_ = o.store.Set(key, "") // if it stays, its edits are only sent again
	}
	o.adopted = nil
}
