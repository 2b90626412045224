//go:build !unix

package blackbox

// Listen does nothing, since this system has no signal to spare.
func (*Recorder) Listen() {}
