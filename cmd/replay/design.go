package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/cmd/internal/cli"
	"github.com/hindsight/hindsight/record/explain"
)

// designFlag is --by-design: the names to add to each session's "by_design".
type designFlag []string

func (d *designFlag) add(cmd *cobra.Command) {
	cmd.Flags().Var(d, "by-design", "findings that are the game's choice and no fault, such as ray/shooter_time,clamped")
	cli.Choice(cmd, "by-design", explain.FindingNames()...)
}

func (d *designFlag) Set(list string) error {
	known := explain.FindingNames()
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%q is none of the findings: %s", name, strings.Join(known, ", "))
		}
		*d = append(*d, name)
	}
	return nil
}

func (*designFlag) String() string { return "" }
func (*designFlag) Type() string   { return "names" }
