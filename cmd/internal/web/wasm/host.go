//go:build js && wasm

package main

import (
	"bytes"
	"context"
	"io"
	"path"
	"syscall/js"

	"github.com/hindsight/hindsight/cmd/internal/debrief"
	"github.com/hindsight/hindsight/cmd/internal/web/protocol"
	"github.com/hindsight/hindsight/cmd/internal/web/storage"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/level"
	"github.com/hindsight/hindsight/view"
)

// host is the debrief.Host for a Source of the page.
type host struct {
	*debrief.File
	source js.Value
	bytes  *blocks
}

func (h *host) connect(opts debrief.Options) debrief.Connect {
	return func(ctx context.Context) (_ debrief.Host, err error) {
		h.bytes = &blocks{source: h.source, grows: opts.Follow}
		h.File, err = debrief.ReadFile(ctx, h.source.Get("name").String(), h.bytes, opts)
		return h, err
	}
}

// level returns nil if the source comes with none.
func (h *host) level() (*record.Mesh, error) {
	file := h.source.Get("level")
	if !file.Truthy() {
		return nil, nil
	}
	return level.ReadOBJ(bytes.NewReader(fromJS(file.Get("bytes"))), file.Get("name").String())
}

func (h *host) Name() string { return path.Base(h.source.Get("name").String()) }

func (h *host) Notes() debrief.Notebook {
	if h.source.Get("notes").Truthy() {
		return servedNotes{storage.NewOutbox(localStorage{}, h.source.Get("name").String(), h.bytes), h.source}
	}
	return storage.NewBook(localStorage{}, h.bytes)
}

func (h *host) SaveReport(stem string, write func(io.Writer, string) error) (string, error) {
	if _, err := await(page.Call("painted")); err != nil { // since nothing more is until the report is done
		return "", err
	}
	var zip bytes.Buffer
	if err := write(&zip, stem+".zip"); err != nil {
		return "", err
	}
	page.Call("download", stem+".zip", toJS(zip.Bytes()))
	return stem + ".zip to the browser's downloads", nil
}

func (h *host) WayTo(p view.Place) (text, what string) {
	return page.Call("linkTo", protocol.Fragment(p)).String(), "link"
}

func (h *host) Find(string) (debrief.Found, error) {
	page.Call("choose")
	return debrief.Found{}, nil
}

func (h *host) Close() error { return nil }
