//go:build js && wasm

package main

import (
	"bytes"
	"context"
	"io"
	"path"
	"syscall/js"

	"github.com/hindsight/hindsight/cmd/internal/debrief"
	webpage "github.com/hindsight/hindsight/cmd/internal/web/page"
	"github.com/hindsight/hindsight/cmd/internal/web/protocol"
	"github.com/hindsight/hindsight/cmd/internal/web/storage"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/level"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/report"
)

// host is the debrief.Host for a Source of the page.
type host struct {
	*debrief.File
	source js.Value
	bytes  *blocks
}

func (h *host) connect(opts debrief.Options) debrief.Connect {
	return func(ctx context.Context) (_ debrief.Host, err error) {
		h.bytes = &blocks{grows: opts.Follow}
		h.File, err = debrief.ReadFile(ctx, h.source.Get("name").String(), h.bytes, opts)
		return h, err
	}
}

// level returns nil if the source comes with none.
func (h *host) level() (*record.Mesh, error) {
	name := h.source.Get("levelName")
	if !name.Truthy() {
		return nil, nil
	}
	content, err := await(page.Call("level"))
	if err != nil {
		return nil, err
	}
	return level.ReadOBJ(bytes.NewReader(fromJS(content)), name.String())
}

func (h *host) Name() string { return path.Base(h.source.Get("name").String()) }

func (h *host) Notes() debrief.Notebook {
	if h.source.Get("served").Truthy() {
		return servedNotes{storage.NewOutbox(localStorage{}, h.source.Get("name").String(), h.bytes)}
	}
	return storage.NewBook(localStorage{}, h.bytes)
}

func (h *host) SaveReport(stem, extension string, write func(io.Writer, string) error) (string, error) {
	var file bytes.Buffer
	if err := write(&file, stem+extension); err != nil {
		return "", err
	}
	page.Call("download", stem+extension, toJS(file.Bytes()))
	return stem + extension + " to the browser's downloads", nil
}

// packPage writes a report with the program that this page carries.
func packPage(out io.Writer, r *report.Contents) error {
	program, err := await(page.Call("program"))
	if err != nil {
		return err
	}
	return webpage.Program{Code: program.Get("code").String(), Loader: program.Get("loader").String()}.WriteReport(out, r)
}

// WayTo never gives a path, whether or not it is for a report.
func (h *host) WayTo(p view.Place, _ bool) (text, what string) {
	link, err := await(page.Call("linkTo", protocol.Fragment(p)))
	if err != nil {
		return "#" + protocol.Fragment(p), "end of the link"
	}
	return link.String(), "link"
}

func (h *host) Find(string) (debrief.Found, error) {
	page.Call("choose")
	return debrief.Found{}, nil
}

func (h *host) Close() error { return nil }
