package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/cmd/internal/web"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/edit"
	"github.com/hindsight/hindsight/view/report"
)

func mergeCommand() *cobra.Command {
	var level levelFlag
	var out output
	cmd := &cobra.Command{
		Use: "merge (FILE... | FOLDER) -o FILE", Short: "Put the files of a server and its clients, or of peers, on one timeline", Args: cli.Args(1, -1),
		Example: "  replay merge server.hsr alice.hsr bob.jsonl -o match.hsr\n  replay merge recordings/final/ -o final.hsr",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			ofFolder := len(args) == 1
			if ofFolder {
				if !isFolder(args[0]) {
					return cli.Usage(cmd, errors.New("name two files or more, or the folder of one match"))
				}
				if args, err = sidesIn(args[0]); err != nil {
					return err
				}
			}
			return merge(cmd, args, ofFolder, &out, &level)
		},
	}
	out.add(cmd, "recording")
	level.add(cmd, "embed")
	return cmd
}

// merge goes on without a folder's client files that cannot be read, since players' machines wrote those, and nobody named them.
func merge(cmd *cobra.Command, paths []string, ofFolder bool, out *output, level *levelFlag) error {
	return withFiles(cmd, paths, func(files []*record.Reader) (err error) {
		var inputs []edit.Input
		var read []string
		for i, r := range files {
			seekable, err := edit.Seekable(r)
			if err != nil && ofFolder && r.Session().Side == "client" {
				cli.Say(cmd, "warning: a client's file is left out: %v", err)
				continue
			}
			var input edit.Input
			if err == nil {
				input, err = withNotes(cmd, paths[i], seekable)
			}
			if err != nil {
				return err
			}
			inputs, read = append(inputs, input), append(read, paths[i])
		}
		if len(inputs) == 0 {
			return errors.New("none of the files can be read")
		}
		// The level goes with the same file in whatever order they are given.
		if err := level.addTo(inputs[slices.Index(read, slices.Min(read))].Reader); err != nil {
			return err
		}
		var clocks []edit.Alignment
		if err := out.write(func(w io.Writer) (err error) {
			clocks, err = edit.MergeInputs(w, inputs)
			return err
		}); err != nil {
			return err
		}
		for _, c := range clocks {
			warnOfAlignment(cmd, c)
		}
		p := &printer{out: out.results(cmd)}
		if i := slices.IndexFunc(clocks, func(c edit.Alignment) bool { return c.IsClock }); i >= 0 {
			printPeerAlignments(p, clocks)
			p.line("wrote %s, on the clock of %s", out.path, clocks[i].Name)
			return p.err
		}
		printAlignments(p, clocks)
		p.line("wrote %s, on the server's clock", out.path)
		return p.err
	})
}

func warnOfAlignment(cmd *cobra.Command, c edit.Alignment) {
	if c.LeftOut != "" {
		cli.Say(cmd, "warning: %s is left out: %s", c.Name, c.LeftOut)
	}
	if c.Respelled {
		cli.Say(cmd, `warning: %s and the server write IDs differently, as 1 and as "1", and they are taken to be the same`, c.Name)
	}
	if c.OtherScenery {
		cli.Say(cmd, "warning: %s has other scenery than the server, whose scenery now stands for both sides", c.Name)
	}
	if c.Overruled != "" {
		cli.Say(cmd, "warning: %s differs from another client in %s, so its value is not used: put the right one in the server's session", c.Name, c.Overruled)
	}
	if c.Steps > 0 {
		cli.Say(cmd, "warning: %s: took %s out of its clock: stamp events with a monotonic one", c.Name, plural(c.Steps, "jump"))
	}
}

func printAlignments(p *printer, clocks []edit.Alignment) {
	rows := [][]string{{"FILE", "OFFSET", "SURE TO", "DRIFT", "FROM"}}
	for _, c := range clocks {
		if c.LeftOut != "" {
			rows = append(rows, []string{c.Name, "-", "-", "-", "left out"})
			continue
		}
		from := plural(c.Snapshots, "snapshot")
		if c.Frames > 0 {
			from = plural(c.Frames, "frame")
		}
		sure := "early by the one-way delay, which only a judged shot can tell"
		if c.Within.Set {
			sure = fmt.Sprintf("±%.1f ms", 1000*c.Within.Value.Seconds())
		}
		rows = append(rows, []string{
			c.Name, fmt.Sprintf("%+.4f s", c.Offset.Seconds()), sure, fmt.Sprintf("%+.0f ppm", 1e6*c.Drift),
			from + ", " + plural(c.Shots, "shot"),
		})
	}
	p.table("", rows)
}

func printPeerAlignments(p *printer, clocks []edit.Alignment) {
	rows := [][]string{{"FILE", "OFFSET", "DRIFT", "FROM"}}
	for _, c := range clocks {
		if c.Ticks > 0 {
			rows = append(rows, []string{c.Name, fmt.Sprintf("%+.4f s", c.Offset.Seconds()), fmt.Sprintf("%+.0f ppm", 1e6*c.Drift), "the first steps of " + plural(c.Ticks, "tick")})
		}
	}
	p.table("", rows)
}

func clipCommand() *cobra.Command {
	var pick selection
	var out output
	cmd := &cobra.Command{
		Use: "clip FILE (--shot N | --correction INPUT | --from TIME --to TIME) -o FILE", Args: cli.Args(1, 1),
		Short:   "Cut out a shot, a correction or a range of time, with the history that it needs",
		Example: "  replay clip match.hsr --shot 12 -o shot.hsr\n  replay clip match.hsr --from 1:00 --to 1:30 -o fight.hsr",
		RunE: func(cmd *cobra.Command, args []string) error {
			if pick.hasRange() && pick.number+pick.pellet+pick.client != "" {
				return cli.Usage(cmd, errors.New("give either a shot or a range, or else a correction"))
			}
			return cutFrom(cmd, args[0], &out, func(w io.Writer, r *record.Reader, cut edit.ClipOptions) error {
				if pick.hasRange() {
					from, to, err := pick.span(r)
					if err != nil {
						return err
					}
					return edit.Clip(w, r, record.Clip{From: from, To: to}, cut)
				}
				found, err := pick.findQuickly(r)
				if err != nil {
					return err
				}
				return edit.ClipIncident(w, r, found.Incident, cut)
			})
		},
	}
	pick.addIncident(cmd)
	pick.addNear(cmd)
	pick.addRange(cmd)
	out.add(cmd, "recording")
	return cmd
}

func reportCommand() *cobra.Command {
	var pick selection
	var out output
	var level levelFlag
	var design designFlag
	var opts report.Options
	cmd := &cobra.Command{
		Use: "report FILE (--shot N | --correction INPUT) -o X.zip|X.html", Short: "Write one shot or correction as a zip or a web page for a bug report", Args: cli.Args(1, 1),
		Long: `Report writes a zip with the shot's clip, a picture, a slow-motion GIF, and Markdown to paste.
To a name that ends in .html it writes one page with the same clip and the whole viewer, which opens in any browser.
Secrets, network addresses and local paths are taken out, and the command says what it left out.
Every replay command opens the zip or the page as it is.`,
		Example: "  replay report match.hsr --shot 12 --anonymize -o bug.zip\n  replay report match.hsr --shot 12 -o bug.html",
		RunE: func(cmd *cobra.Command, args []string) error {
			if opts.Keep != nil && !opts.Anonymize {
				return cli.Usage(cmd, errors.New("--keep goes with --anonymize"))
			}
			if ext := strings.ToLower(filepath.Ext(out.path)); ext == ".html" || ext == ".htm" {
				viewer, err := web.Built()
				if err != nil {
					return err
				}
				opts.Pack = viewer.WriteReport
			}
			return cutFrom(cmd, args[0], &out, func(w io.Writer, r *record.Reader, cut edit.ClipOptions) error {
				if err := level.addTo(r); err != nil {
					return err
				}
				r.AddByDesign(design...)
				found, err := pick.findQuickly(r)
				if err != nil {
					return err
				}
				opts.Name, opts.Build = filepath.Base(out.path), cli.Build()
				opts.Notes, opts.Say = cut.Notes, cut.Say
				return report.WriteIncident(w, r, found.Incident, opts)
			})
		},
	}
	pick.addIncident(cmd)
	pick.addNear(cmd)
	level.add(cmd, "draw; the report gets only the triangles near the shot")
	design.add(cmd)
	out.add(cmd, "zip or page")
	cmd.Flags().BoolVar(&opts.Anonymize, "anonymize", false, "keep only what diagnosis and the viewer need, with stand-ins for names and IDs")
	cmd.Flags().StringSliceVar(&opts.Keep, "keep", nil, "with --anonymize, also keep these fields or types of event, such as map or note")
	return cmd
}

// cutFrom makes the output from a seekable recording. The options have the notes kept beside it, and say on stderr what is left out.
func cutFrom(cmd *cobra.Command, path string, out *output, write func(io.Writer, *record.Reader, edit.ClipOptions) error) error {
	return withSeekable(cmd, path, func(r *record.Reader) error {
		in, err := withNotes(cmd, path, r)
		if err != nil {
			return err
		}
		cut := edit.ClipOptions{Notes: in.Notes, Say: func(what string) { cli.Say(cmd, "%s", what) }}
		return out.writeAndSay(cmd, func(w io.Writer) error { return write(w, r, cut) })
	})
}
