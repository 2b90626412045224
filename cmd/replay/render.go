package main

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/cmd/internal/debrief"
	"github.com/hindsight/hindsight/cmd/internal/notes"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/report"
)

// maxGIFPixels bounds the memory of a GIF, whose frames are all held until it is written.
const maxGIFPixels = 600e6

type renderer struct {
	selection
	output
	level    levelFlag
	look     lookFlags
	design   designFlag
	sizeText string
	speed    float64
	fitShot  bool

	size image.Point
	gif  bool
}

func renderCommand() *cobra.Command {
	var r renderer
	cmd := &cobra.Command{
		Use: "render FILE (--shot N | --at TIME | --from TIME --to TIME) -o X.png|X.gif", Args: cli.Args(1, 1),
		Short:   "Draw the viewer's picture to a PNG, or a range of time to a GIF, with no display",
		Example: "  replay render match.hsr --shot 12 -o shot.png\n  replay render match.hsr --from 8 --to 10 --speed 0.5 -o fight.gif",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := r.check(); err != nil {
				return cli.Usage(cmd, err)
			}
			return withSeekable(cmd, args[0], func(file *record.Reader) error {
				return r.writeAndSay(cmd, func(w io.Writer) error { return r.render(cmd, w, args[0], file) })
			})
		},
	}
	r.addIncident(cmd)
	r.addAt(cmd)
	r.addRange(cmd)
	r.add(cmd, "PNG or GIF")
	r.level.add(cmd, "draw")
	r.design.add(cmd)
	flags := cmd.Flags()
	flags.StringVar(&r.sizeText, "size", "1280x720", "in pixels")
	flags.Float64Var(&r.speed, "speed", 0.25, "of a GIF, where 1 is real time")
	flags.BoolVar(&r.fitShot, "fit", false, "frame the world and the timeline on the shot")
	r.look.add(cmd, "top")
	return cmd
}

func (r *renderer) check() error {
	_, err := fmt.Sscanf(r.sizeText+"\n", "%dx%d\n", &r.size.X, &r.size.Y)
	ext := strings.ToLower(filepath.Ext(r.path))
	switch r.gif = ext == ".gif" || cli.IsStdout(r.path) && r.hasRange(); {
	case err != nil || !r.size.In(image.Rect(576, 324, 8193, 8193)):
		return fmt.Errorf("--size must be WIDTHxHEIGHT, from 576x324 to 8192x8192, not %q", r.sizeText)
	case !r.gif && ext != ".png" && !cli.IsStdout(r.path):
		return errors.New("the output's name must end in .png or .gif")
	case !r.gif && r.hasRange():
		return errors.New("a range of time needs a .gif")
	case !(r.speed >= 0.01 && r.speed <= 100):
		return errors.New("--speed must be from 0.01 to 100")
	}
	return r.look.check()
}

func (r *renderer) render(cmd *cobra.Command, w io.Writer, path string, file *record.Reader) error {
	if err := r.level.addTo(file); err != nil {
		return err
	}
	file.AddByDesign(r.design...)
	v, err := r.load(path, file)
	if err != nil {
		return err
	}
	warning, err := debrief.ShowNotes(v, notes.Beside(path))
	if warning != "" {
		cli.Say(cmd, "warning: %s", warning)
	}
	if err := cmp.Or(err, r.aim(v)); err != nil {
		return err
	}
	if err := r.look.apply(v); err != nil {
		return err
	}
	if r.fitShot {
		v.Do("f", "z")
	}
	if !r.gif {
		return report.PNG(w, v, r.size)
	}

	from, to, err := r.gifSpan(v, file)
	if err != nil {
		return err
	}
	frames := float64(to-from) / r.speed / float64(report.GIFFrame)
	if most := maxGIFPixels / float64(r.size.X*r.size.Y); frames > most {
		return fmt.Errorf("that GIF would run for %v, and at this size %v is the most: shorten the range or raise --speed",
			(time.Duration(frames) * report.GIFFrame).Round(time.Second), time.Duration(most)*report.GIFFrame)
	}
	return report.GIF(w, v, r.size, from, to, int(frames)+1)
}

// gifSpan returns the range that was asked for, or else the stretch that shows the subject.
func (r *renderer) gifSpan(v *view.Viewer, file *record.Reader) (from, to time.Duration, err error) {
	if r.hasRange() {
		return r.span(file)
	}
	if err := r.settleKind(file); err != nil {
		return 0, 0, err
	}
	start, _ := v.Span()
	found, err := r.find(r.incidentsIn(v), start)
	if err != nil {
		return 0, 0, fmt.Errorf("a GIF needs a range or a shot: %w", err)
	}
	return found.From, found.To, nil
}
