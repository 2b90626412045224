package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record/emitters"
)

// languages lists the emitters. Each answers to its name, and to its aliases.
var languages = []struct {
	name, file, usedBy string
	aliases            []string
}{
	{"c", "hindsight.h", "C and C++: Unreal, Quake-like engines", []string{"c++", "cpp", "h", "unreal", "quake"}},
	{"csharp", "Hindsight.cs", "Unity, Godot with C#", []string{"c#", "cs", "unity"}},
	{"gdscript", "hindsight.gd", "Godot 3 and 4", []string{"gd", "godot"}},
	{"godot-node", "hindsight_node.gd", "Godot: a node that records a scene by itself", nil},
	{"javascript", "hindsight.mjs", "Node and browsers, with types", []string{"js", "typescript", "ts", "node"}},
	{"python", "hindsight.py", "pygame, panda3d", []string{"py", "pygame"}},
	{"colyseus", "colyseus.mjs", "Colyseus 0.18: an adapter, with the JavaScript emitter in it", nil},
	{"rollback", "rollback.mjs", "rollback-netcode 0.0.6: an adapter, with the JavaScript emitter in it", []string{"rollback-netcode"}},
}

func emitterCommand() *cobra.Command {
	var names []string
	var table strings.Builder
	for _, language := range languages {
		names = append(names, language.name)
		fmt.Fprintf(&table, "  %-12s%-19s%s\n", language.name, language.file, language.usedBy)
	}
	return &cobra.Command{
		Use:   "emitter LANGUAGE",
		Short: "Print the file with which your game writes traces",
		Long: "Print the file with which your game writes traces. It has no dependencies,\nand its first lines say how to use it.\n\n" +
			table.String() + "\nA game in Go imports the package record instead.",
		Example:   "  replay emitter gdscript > hindsight.gd",
		ValidArgs: names,
		Args:      cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			wanted := strings.ToLower(strings.Join(args, " "))
			for _, language := range languages {
				if wanted != language.name && !slices.Contains(language.aliases, wanted) {
					continue
				}
				source, err := sourceOf(language.file)
				if err != nil {
					return err
				}
				_, err = cmd.OutOrStdout().Write(source)
				return err
			}
			return cli.Usage(cmd, fmt.Errorf("name one of these languages: %s", strings.Join(names, ", ")))
		},
	}
}

func sourceOf(file string) ([]byte, error) {
	switch file {
	case "hindsight_node.gd":
		return emitters.GodotNode(), nil
	case "colyseus.mjs":
		return emitters.Colyseus()
	case "rollback.mjs":
		return emitters.Rollback()
	}
	return emitters.Files.ReadFile(file)
}
