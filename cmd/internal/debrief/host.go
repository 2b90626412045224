package debrief

import (
	"context"
	"io"

	"github.com/hindsight/hindsight/cmd/internal/notes"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/view"
)

// Host is where a debrief's recording comes from, and where what it writes goes. The debrief itself knows no paths.
type Host interface {
	// Name is what to call the recording.
	Name() string
	// Open returns one more seekable reader of the recording, from its start.
	Open() (*record.Reader, error)
	// Importing reports whether the readers get a copy that is made as they read, and what went wrong in making it.
	Importing() (copying bool, warnings []record.Warning)
	// Notes returns where the recording's notes are kept.
	Notes() Notebook
	// SaveReport stores a file under a name that starts with stem, ends with extension, and is not yet in use. It says where that is.
	SaveReport(stem, extension string, write func(out io.Writer, name string) error) (where string, err error)
	// WayTo returns the text that opens a place again, and what it is, such as "command".
	// That of a report is for other people, so it has no path of this machine's.
	WayTo(place view.Place, report bool) (text, what string)
	// Find looks for another recording by a name that the user gave, or with none offers a choice.
	Find(name string) (Found, error)
	io.Closer
}

// Connect returns a host. Its context ends when the debrief leaves that host's recording.
type Connect func(context.Context) (Host, error)

// Found is a recording, or the names in a folder, or neither if the host has put up a chooser of its own.
type Found struct {
	Recording Connect
	Folder    string
	Names     []string
}

// Notebook keeps the notes of one recording.
type Notebook interface {
	Read() (kept notes.Kept, warning string, err error)
	// Save stores this viewer's change, and returns the notes with those of any other viewer.
	Save(notes.Change) (notes.Kept, error)
}

// Outbox is what a Notebook also is, if it has a place for edits that are not yet saved which outlasts the viewer.
type Outbox interface {
	// Held returns the edits that earlier viewers of the recording left.
	Held() []notes.Edit
	// Hold replaces them. It must be quick.
	Hold([]notes.Edit)
}
