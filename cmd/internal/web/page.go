// Package web puts the viewer in a browser: as one self-contained page, and behind a small server.
// The viewer itself is the program in the folder wasm, which make builds and the tag "web" embeds.
package web

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/ascii85"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"strings"

	"github.com/hindsight/hindsight/cmd/internal/web/protocol"
	"github.com/hindsight/hindsight/view/report"
)

var (
	//go:embed page/page.html page/*.js
	assets embed.FS
	//go:embed page/page.css
	style []byte
)

// Viewer is the viewer as WebAssembly.
type Viewer struct {
	Gzipped []byte
	Loader  string // the script that Go ships for running it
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

// contents is what the template of the page takes.
type contents struct {
	Title, Policy string
	Style         template.CSS
	Script        template.JS
	// These are encoded so that they need no escaping.
	Viewer, Recording template.HTML
	Picture           template.URL

	Served bool
	Place  string // where a report opens, as the end of an address
	Report *report.Contents
}

// write fills in what every page has, and writes it.
func (v Viewer) write(out io.Writer, c contents) error {
	page, err := template.ParseFS(assets, "page/page.html")
	if err != nil {
		return err
	}
	script := bytes.NewBufferString(v.Loader)
	names, err := fs.Glob(assets, "page/*.js")
	for _, name := range names { // each only declares, and the page starts them once it has loaded
		source, readErr := assets.ReadFile(name)
		err = cmp.Or(err, readErr)
		script.WriteString("\n;\n")
		script.Write(source)
	}
	if err != nil {
		return err
	}
	connect := "'none'"
	if c.Served {
		connect = "'self'"
	}
	c.Policy = fmt.Sprintf("default-src 'none'; script-src %s 'wasm-unsafe-eval'; style-src %s; img-src data:; connect-src %s; base-uri 'none'; form-action 'none'",
		sumOf(script.Bytes()), sumOf(style), connect)
	c.Title, c.Viewer = cmp.Or(c.Title, "Hindsight"), tightlyEncoded(v.Gzipped)
	c.Style, c.Script = template.CSS(style), template.JS(script.String())
	return page.Execute(out, c)
}

func sumOf(source []byte) string {
	sum := sha256.Sum256(source)
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func encoded(data []byte) template.HTML {
	return template.HTML(base64.StdEncoding.EncodeToString(data))
}

// tightlyEncoded is Ascii85, with v and w for the two characters that HTML would act on. It makes
// a page some 300 kB smaller than base64 does, which a report needs to stay under 5 MB.
func tightlyEncoded(data []byte) template.HTML {
	text := make([]byte, ascii85.MaxEncodedLen(len(data)))
	text = text[:ascii85.Encode(text, data)]
	return template.HTML(strings.NewReplacer("<", "v", "&", "w", "z", "!!!!!").Replace(string(text)))
}

// WritePage writes the viewer alone, which opens the files that are dropped on it.
func (v Viewer) WritePage(out io.Writer) error { return v.write(out, contents{}) }

// WriteReport writes the viewer with a report in it. It suits report.Options.Pack.
func (v Viewer) WriteReport(out io.Writer, r *report.Contents) error {
	return v.write(out, contents{
		Title: "Hindsight: " + r.Title, Report: r, Recording: encoded(r.Clip), Place: protocol.Fragment(r.Place),
		Picture: template.URL("data:image/png;base64," + encoded(r.PNG)),
	})
}
