package debrief

import (
	"context"
	"slices"
	"time"

	"github.com/hindsight/hindsight/cmd/internal/notes"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view"
)

// retryEvery is the wait after a save that failed.
const retryEvery = 2 * time.Second

// noteKeeper stands between a viewer and its Notebook. It saves in the background, and
// keeps each edit until a save of it has succeeded. The debrief's lock guards the fields from kept on.
type noteKeeper struct {
	debrief *Debrief
	viewer  *view.Viewer
	book    Notebook
	due     chan struct{} // has a value when there is something to save

	kept    notes.Kept   // as the book last gave them
	builtIn []edit.Note  // the notes inside the recording, as far as it has been read
	readAll bool         // no more of those can come
	unsaved []notes.Edit // oldest first
	edited  bool         // this viewer has changed something; one that only looks writes nothing
	failed  bool         // the last save did
}

// newNoteKeeper reads the book and shows its notes. Nothing is saved until run is called.
func newNoteKeeper(d *Debrief, v *view.Viewer, book Notebook) *noteKeeper {
	k := &noteKeeper{debrief: d, viewer: v, book: book, due: make(chan struct{}, 1)}
	kept, warning, err := book.Read()
	if err != nil {
		v.Say(err.Error(), true)
	} else if warning != "" {
		v.Say("Warning: "+warning, true)
	}
	k.kept = kept
	if outbox, ok := book.(Outbox); ok {
		k.unsaved = outbox.Held()
	}
	if len(k.unsaved) > 0 {
		k.askToSave()
	}
	k.show()
	return k
}

// change returns all that the book may not have yet.
func (k *noteKeeper) change() notes.Change {
	c := notes.Change{Edits: slices.Clone(k.unsaved), ReadAll: k.readAll}
	if !k.kept.Complete() {
		c.BuiltIn = k.builtIn
	}
	return c
}

// current returns the notes as they will be once everything is saved.
func (k *noteKeeper) current() notes.Kept { return k.kept.Apply(k.change()) }

func (k *noteKeeper) show() { k.viewer.SetNotes(convert[view.Note](k.current().Notes)) }

// update shows the built-in notes that have been read so far.
func (k *noteKeeper) update(builtIn []edit.Note, readAll bool) {
	if len(builtIn) == len(k.builtIn) && readAll == k.readAll {
		return
	}
	k.builtIn, k.readAll = builtIn, readAll
	k.show()
	if k.edited && !k.kept.Complete() {
		k.askToSave()
	}
}

// take receives the viewer's notes after a person has changed them.
func (k *noteKeeper) take(changed []view.Note) {
	k.setUnsaved(append(k.unsaved, notes.Between(k.current().Notes, convert[edit.Note](changed))))
	k.show()
	k.askToSave()
}

func (k *noteKeeper) setUnsaved(edits []notes.Edit) {
	k.unsaved = edits
	if outbox, ok := k.book.(Outbox); ok {
		outbox.Hold(edits)
	}
}

func (k *noteKeeper) askToSave() {
	k.edited = true
	select {
	case k.due <- struct{}{}:
	default:
	}
}

// run saves until ctx ends, and then once more if anything is left.
func (k *noteKeeper) run(ctx context.Context) {
	var retry <-chan time.Time
	for {
		select {
		case <-k.due:
		case <-retry:
		case <-ctx.Done():
			if retry != nil || len(k.due) > 0 {
				k.save()
			}
			return
		}
		retry = nil
		if !k.save() {
			retry = time.After(retryEvery)
		}
	}
}

// save reports whether it succeeded. The viewer goes on meanwhile, and may make more edits.
func (k *noteKeeper) save() bool {
	k.debrief.mu.Lock()
	sent := k.change()
	k.debrief.mu.Unlock()

	kept, err := k.book.Save(sent)

	k.debrief.change(func() {
		k.failed = err != nil && len(k.unsaved) > 0
		if k.failed {
			k.viewer.SetNotesWarning("The notes are not saved, and the viewer keeps trying: " + err.Error())
		}
		if err == nil {
			k.kept = kept
			k.setUnsaved(k.unsaved[len(sent.Edits):])
			k.viewer.SetNotesWarning("")
			k.show()
		}
	})
	return err == nil
}

// giveUp passes on the notes that were written here and never saved, once the recording is closed.
func (k *noteKeeper) giveUp(name string) {
	k.debrief.mu.Lock()
	defer k.debrief.mu.Unlock()
	written := notes.Kept{}.Apply(notes.Change{Edits: k.unsaved})
	for _, n := range written.Notes {
		k.debrief.unsaved = append(k.debrief.unsaved, name+" at "+explain.Clock(n.T)+": "+n.Text)
	}
	k.unsaved = nil
}

// UnsavedNotes is for after Close. It returns a line for each note that could not be saved, with its file and its time.
func (d *Debrief) UnsavedNotes() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.unsaved
}

// AllNotes returns the notes with those that other viewers have saved, and with what this one has not been able to save.
func (d *Debrief) AllNotes() notes.Kept {
	d.mu.Lock()
	k := d.current.notes
	kept, change := k.kept, k.change()
	d.mu.Unlock()
	if newest, _, err := k.book.Read(); err == nil && newest.Notes != nil { // otherwise, what this viewer has is all there is
		kept = newest
	}
	return kept.Apply(change)
}

// AddNotes takes in those of a notes file, and returns how many of them were new.
func (d *Debrief) AddNotes(more []edit.Note) (added int) {
	d.change(func() {
		k := d.current.notes
		before := k.current()
		after := before.Apply(notes.Change{Edits: []notes.Edit{{Added: more}}})
		if added = len(after.Notes) - len(before.Notes); added > 0 {
			k.take(convert[view.Note](after.Notes))
		}
	})
	return added
}

// ShowNotes gives a viewer that has read the whole of its recording the notes kept beside it.
func ShowNotes(v *view.Viewer, book Notebook) (warning string, err error) {
	kept, warning, err := book.Read()
	all := kept.Apply(notes.Change{BuiltIn: convert[edit.Note](v.Notes())})
	v.SetNotes(convert[view.Note](all.Notes))
	return warning, err
}

func convert[To, From view.Note | edit.Note](list []From) []To {
	converted := make([]To, len(list))
	for i, n := range list {
		converted[i] = To(n)
	}
	return converted
}
