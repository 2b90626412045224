// Package web puts the viewer in a browser: as one self-contained page, and behind a small server.
// The viewer itself is the program in the folder wasm, which make builds and the tag "web" embeds.
package web

import (
	"errors"
	"io"

	"github.com/hindsight/hindsight/cmd/internal/web/page"
	"github.com/hindsight/hindsight/view/report"
)

// Viewer is the viewer as WebAssembly.
type Viewer struct {
	Gzipped []byte
	Loader  string // the script that Go ships for running it
	Sample  []byte // a recording for the start page
}

// Built returns the viewer that is in this program, or an error that says how to get one.
func Built() (Viewer, error) {
	if len(built.Gzipped) == 0 {
		return built, errors.New("this build has no browser viewer: run make install in a clone of Hindsight, in place of go build or go install")
	}
	return built, nil
}

// built is set only with the tag "web".
var built Viewer

func (v Viewer) program() page.Program {
	return page.Program{Code: page.Encode(v.Gzipped), Loader: v.Loader}
}

// WritePage writes the viewer alone, which opens the files that are dropped on it.
func (v Viewer) WritePage(out io.Writer) error { return v.program().WriteStart(out, false, v.Sample) }

// WriteReport writes the viewer with a report in it. It suits report.Options.Pack.
func (v Viewer) WriteReport(out io.Writer, r *report.Contents) error {
	return v.program().WriteReport(out, r)
}
