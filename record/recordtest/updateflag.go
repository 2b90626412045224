//go:build !ownupdate

package recordtest

import "flag"

func init() {
	if flag.Lookup("update") == nil {
		flag.Bool("update", false, "rewrite golden files")
	}
}
