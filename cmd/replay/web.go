package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/cmd/internal/web"
)

func webCommand() *cobra.Command {
	var opts web.Options
	var out output
	var level levelFlag
	var noOpen bool
	cmd := &cobra.Command{
		Use: "web [FILE | FOLDER]", Short: "Open the viewer in a browser", Args: cli.Args(0, 1),
		Long: `Web serves the viewer with a recording, or with a list of those in a folder. It prints the address and opens
the browser. With no argument it serves ./recordings, or else this folder. Whoever has the address can read those
recordings and change their notes.

With -o it serves nothing, and writes the viewer as one page that opens the files which are dropped on it.`,
		Example: "  replay web match.hsr\n  replay web recordings\n  replay web --follow live.hsr\n  replay web -o viewer.html",
		RunE: func(cmd *cobra.Command, args []string) error {
			viewer, err := web.Built()
			if err != nil {
				return err
			}
			if out.path != "" && len(args) > 0 {
				return cli.Usage(cmd, errors.New("-o writes the viewer alone: for a page with a shot in it, use replay report -o bug.html"))
			}
			if out.path != "" {
				return out.writeAndSay(cmd, viewer.WritePage)
			}
			opts.Path = whatToServe(args)
			opts.Level, err = level.bytes()
			if err != nil {
				return err
			}
			return serve(cmd, viewer, opts, !noOpen)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.Listen, "listen", "127.0.0.1:0", "the host and port to listen on, where port 0 is any free one")
	flags.BoolVar(&opts.Follow, "follow", false, "keep up with a file that is still being written")
	flags.BoolVar(&noOpen, "no-open", false, "only print the address")
	flags.StringVarP(&out.path, "out", "o", "", "write the viewer to this page, or - for stdout, in place of serving it")
	flags.BoolVar(&out.force, "force", false, "replace that page if it exists")
	level.add(cmd, "draw")
	(*designFlag)(&opts.ByDesign).add(cmd)
	for _, serving := range []string{"listen", "follow", "no-open", "level", "level-axes", "by-design"} {
		cmd.MarkFlagsMutuallyExclusive("out", serving)
	}
	return cmd
}

func whatToServe(args []string) string {
	if len(args) > 0 {
		return args[0]
	}
	if info, err := os.Stat("recordings"); err == nil && info.IsDir() {
		return "recordings"
	}
	return "."
}

func serve(cmd *cobra.Command, viewer web.Viewer, opts web.Options, open bool) error {
	if opts.Path == "-" {
		return cli.Usage(cmd, errors.New("a pipe cannot be served: give a file or a folder"))
	}
	ctx, stop := cli.UntilEnded()
	defer stop()
	server, err := viewer.Listen(ctx, opts)
	if err != nil {
		return err
	}
	if server.Open {
		cli.Say(cmd, "warning: other machines can reach %s, and nothing is encrypted: whoever has the address, or can watch the network, "+
			"can read %s and change its notes", opts.Listen, opts.Path)
	}
	fmt.Fprintln(cmd.OutOrStdout(), server.Address)
	cli.Say(cmd, "serving %s at that address until Ctrl-C", opts.Path)
	if browser := browserFor(server.Address); open && browser != nil {
		go func() {
			if err := browser.Run(); err != nil {
				cli.Say(cmd, "no browser opened (%v), so open the address yourself", err)
			}
		}()
	}
	return server.Serve(ctx)
}

// browserFor returns the command that opens an address, or nil on a machine with no display.
func browserFor(address string) *exec.Cmd {
	switch chosen := os.Getenv("BROWSER"); {
	case chosen != "":
		return exec.Command(chosen, address)
	case runtime.GOOS == "darwin":
		return exec.Command("open", address)
	case runtime.GOOS == "windows":
		return exec.Command("rundll32", "url.dll,FileProtocolHandler", address)
	case os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "":
		return nil
	}
	return exec.Command("xdg-open", address)
}
