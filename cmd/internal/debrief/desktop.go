//go:build !js

package debrief

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/cmd/internal/notes"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view"
)

// Open starts on a path. The first picture can be drawn at once.
func Open(path string, opts Options) (*Debrief, error) {
	opts.Build = cli.Build()
	return Start(onDesktop(path, opts), opts)
}

// desktop is the Host for a path, which it opens once.
type desktop struct {
	*File
	io.Closer
	path, levelPath string
	levelAxes       string
	folder          string // the one last offered
}

func onDesktop(path string, opts Options) Connect {
	return func(ctx context.Context) (Host, error) {
		src, err := cli.Open(path)
		if err != nil {
			return nil, err
		}
		d := &desktop{Closer: src, path: path, levelPath: opts.LevelPath, levelAxes: opts.LevelAxes}
		if file, regular := src.(*os.File); regular {
			d.File, err = ReadFile(ctx, path, Steady(file), opts)
		} else {
			d.File, err = readPipe(ctx, path, src)
		}
		if err != nil {
			return nil, errors.Join(err, src.Close())
		}
		return d, nil
	}
}

func (d *desktop) isPipe() bool { return d.bytes == nil || d.path == "-" }

func (d *desktop) Name() string { return filepath.Base(d.path) }

func (d *desktop) Notes() Notebook {
	if d.isPipe() {
		return notes.For("", nil)
	}
	return notes.For(d.path, d.OpenOriginal)
}

// home is the recording's folder or, for a pipe, the current one.
func (d *desktop) home() string {
	if d.isPipe() {
		return "."
	}
	return filepath.Dir(d.path)
}

func (d *desktop) SaveReport(stem, extension string, write func(io.Writer, string) error) (string, error) {
	return cli.Unused(filepath.Join(d.home(), stem), extension, func(path string) error {
		return cli.WriteFile(path, false, func(out io.Writer) error { return write(out, filepath.Base(path)) })
	})
}

func (d *desktop) WayTo(p view.Place, report bool) (text, what string) {
	locate := absolute
	if report {
		locate = bare
	}
	words := []string{"replay", "FILE"}
	if !d.isPipe() {
		words[1] = shellWord(locate(d.path), runtime.GOOS)
	}
	flag := func(name, value string) {
		if value != "" {
			words = append(words, "--"+name+"="+shellWord(value, runtime.GOOS))
		}
	}
	flag("client", p.Client)
	flag(p.Picked())
	if p.At.Set {
		flag("at", p.At.Value.String())
	}
	if p.Round > 0 {
		flag("round", strconv.Itoa(p.Round))
	}
	flag("projection", p.Projection)
	if d.levelPath != "" {
		flag("level", locate(d.levelPath))
		flag("level-axes", d.levelAxes)
	}
	if p.SideBySide {
		words = append(words, "--split")
	}
	return strings.Join(words, " "), "command"
}

// bare returns a file's name alone, in a form that cannot be taken for a flag.
func bare(path string) string {
	name := filepath.Base(path)
	if strings.HasPrefix(name, "-") {
		return "./" + name
	}
	return name
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

var (
	plainWord = regexp.MustCompile(`^[\w./:+-]+$`)
	// Within double quotes, cmd.exe or PowerShell would still act on these, and no one escape suits both.
	activeOnWindows = regexp.MustCompile("[\"%!$`“”„]")
)

// shellWord quotes text so that a system's shell takes it as one word and runs none of it.
func shellWord(text, system string) string {
	text = explain.Printable(text)
	switch {
	case plainWord.MatchString(text):
		return text
	case system == "windows":
		return `"` + strings.TrimRight(activeOnWindows.ReplaceAllString(text, "?"), `\`) + `"`
	}
	// A backslash goes outside the quotes too, since fish reads it as an escape inside them.
	return "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`).Replace(text) + "'"
}

func (d *desktop) Find(name string) (Found, error) {
	if name == "" {
		d.folder = absolute(d.home())
	}
	if rest, atHome := strings.CutPrefix(name, "~/"); atHome {
		home, _ := os.UserHomeDir() // without one, the file is not found
		name = filepath.Join(home, rest)
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(d.folder, name)
	}
	info, _ := os.Stat(name) // opening one that is not there says so
	if info == nil || info.Mode().IsRegular() {
		return Found{Recording: onDesktop(name, Options{})}, nil
	}
	entries, err := os.ReadDir(name)
	if err != nil {
		return Found{}, err
	}
	d.folder = name
	var files, folders []string
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			folders = append(folders, entry.Name()+"/")
		} else if record.LikelyFile(entry.Name()) || record.Listed(os.DirFS(name), entry.Name()) {
			files = append(files, entry.Name())
		}
	}
	return Found{Folder: name, Names: append(append(files, folders...), "../")}, nil
}
