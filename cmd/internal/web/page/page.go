// Package page writes the viewer as one self-contained web page. It runs in the browser too, where a page saves a report as another page.
//
// The scripts beside it own what only a browser has: files, the address, the canvases and input. The viewer runs in
// a worker, one for each recording, so nothing that it does can freeze the page. types.d.ts has what they send each other.
package page

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html"
	"image"
	"image/png"
	"io"
	"io/fs"
	"strings"

	"github.com/hindsight/hindsight/cmd/internal/web/markup"
	"github.com/hindsight/hindsight/cmd/internal/web/protocol"
	"github.com/hindsight/hindsight/internal/viewmodel"
	"github.com/hindsight/hindsight/view/raster"
	"github.com/hindsight/hindsight/view/report"
	"github.com/hindsight/hindsight/view/ui"
)

var (
	// scripts only declare, so their order does not matter.
	//go:embed *.js
	scripts embed.FS
	//go:embed page.html
	skeleton string
	//go:embed page.css
	style string
)

// Program is the viewer as a page carries it.
type Program struct {
	// Code is the WebAssembly, gzipped and then put through Encode. Loader is the script that Go ships for running it.
	Code, Loader string
}

// unsafeInHTML has the characters of seven bits that HTML would not keep as they are.
const unsafeInHTML = "\x00\r<"

// Encode puts seven bits in each byte of text. It makes a page some 700 kB smaller than base64 does, which a report needs to stay under 5 MB.
// A character of unsafeInHTML shares one of two bytes with the next seven bits: its place in that list, from 1, goes above their eighth bit.
// At the very end it gets an eighth bit, which is ignored.
func Encode(data []byte) string {
	var text strings.Builder
	sevens := sevensOf(data)
	for i := 0; i < len(sevens); i++ {
		c := rune(sevens[i])
		if place := strings.IndexRune(unsafeInHTML, c) + 1; place > 0 && i+1 < len(sevens) {
			i++
			c = rune(place)<<8 | rune(sevens[i])
		} else if place > 0 {
			c |= 0x80
		}
		text.WriteRune(c)
	}
	return text.String()
}

// sevensOf cuts data into groups of seven bits, and fills the last with zeros.
func sevensOf(data []byte) (sevens []byte) {
	var bits, count uint
	for _, b := range data {
		bits, count = bits<<8|uint(b), count+8
		for count >= 7 {
			count -= 7
			sevens = append(sevens, byte(bits>>count)&0x7f)
		}
	}
	if count > 0 {
		sevens = append(sevens, byte(bits<<(7-count))&0x7f)
	}
	return sevens
}

// WriteStart writes the page that opens files. One that is served also reaches its server. sample is a recording to try it with.
func (p Program) WriteStart(out io.Writer, served bool, sample []byte) error {
	kind := "alone"
	if served {
		kind = "served"
	}
	return p.write(out, &viewmodel.Page{}, map[string]string{
		"kind": kind, "title": "Hindsight", "viewer-hidden": "hidden", "name": "<h1>Hindsight</h1>",
		"files": `<div hidden id="hindsight-sample">` + base64.StdEncoding.EncodeToString(sample) + "</div>",
	})
}

// stillSize is that of the picture which a report shows until its viewer has started.
var stillSize = image.Pt(960, 520)

// WriteReport writes the viewer with a report in it, whose story can be read at once. It suits report.Options.Pack.
func (p Program) WriteReport(out io.Writer, r *report.Contents) error {
	shown := r.Viewer.Describe(ui.Pt(float64(stillSize.X), float64(stillSize.Y)), ui.Point{}, false)
	var still bytes.Buffer
	if err := png.Encode(&still, raster.Paletted(raster.Draw(shown.Picture, stillSize))); err != nil {
		return err
	}
	// No control works yet, so none is shown.
	story := &viewmodel.Page{
		Header: viewmodel.Header{Name: r.Name, About: shown.Header.About, Report: true},
		Camera: viewmodel.Camera{Legend: shown.Camera.Legend}, Notices: shown.Notices, Why: shown.Why,
	}
	for _, layer := range shown.Camera.Layers {
		if layer.On {
			story.Camera.Legend = append(story.Camera.Legend, viewmodel.Swatch{Icon: layer.Icon, Label: layer.Label})
		}
	}
	story.Why.Controls = nil
	extras := ""
	for _, section := range r.Sections {
		extras += markup.Details(section.Title, section.Text)
	}
	return p.write(out, story, map[string]string{
		"kind": "report", "title": html.EscapeString("Hindsight: " + r.Title), "start-hidden": "hidden", "extras": extras,
		"still": fmt.Sprintf(`<img id="still" src="data:image/png;base64,%s" alt="A picture of what the text explains">`, base64.StdEncoding.EncodeToString(still.Bytes())),
		// The id comes last, since replay finds the recording by it.
		"files": fmt.Sprintf(`<div hidden data-name="%s" data-place="%s" id="hindsight-recording">%s</div>`,
			html.EscapeString(r.Name), html.EscapeString(protocol.Fragment(r.Place)), base64.StdEncoding.EncodeToString(r.Clip)),
	})
}

// write fills each {{name}} of the skeleton with HTML: from own, or else with that region of a view model.
func (p Program) write(out io.Writer, shown *viewmodel.Page, own map[string]string) error {
	script, worker, err := readScripts()
	if err != nil {
		return err
	}
	connect := "'none'"
	if own["kind"] == "served" {
		connect = "'self'"
	}
	own["policy"] = fmt.Sprintf("default-src 'none'; script-src %s 'wasm-unsafe-eval'; worker-src blob:; style-src %s; img-src data:; connect-src %s; base-uri 'none'; form-action 'none'",
		sumOf(script), sumOf(style), connect)
	own["style"], own["script"], own["worker"], own["loader"], own["code"] = style, script, worker, p.Loader, p.Code

	regions := markup.Regions(shown)
	var page strings.Builder
	for rest := skeleton; rest != ""; {
		var text, name string
		text, rest, _ = strings.Cut(rest, "{{")
		name, rest, _ = strings.Cut(rest, "}}")
		page.WriteString(text)
		page.WriteString(cmp.Or(own[name], regions[name]))
	}
	_, err = io.WriteString(out, page.String())
	return err
}

// readScripts returns the page's own as one, and the worker's.
func readScripts() (script, worker string, err error) {
	names, err := fs.Glob(scripts, "*.js")
	for _, name := range names {
		source, readErr := scripts.ReadFile(name)
		err = cmp.Or(err, readErr)
		if name == "worker.js" {
			worker = string(source)
		} else {
			script += string(source)
		}
	}
	return script, worker, err
}

func sumOf(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
