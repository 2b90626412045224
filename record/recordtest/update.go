package recordtest

import "flag"

// Updating reports whether the test was run with -update, which rewrites golden files.
//
// This package defines that flag, so a test that defines it too panics with "flag redefined: update".
// Such a test can call Updating in its place or, if the flag is another library's, be run with -tags ownupdate.
func Updating() bool {
	update := flag.Lookup("update")
	return update != nil && update.Value.String() == "true"
}
