//go:build cgo && !windows

package window

import "C"

//export hindsightExiting
func hindsightExiting() {
	if last := beforeExit.Swap(nil); last != nil {
		(*last)()
	}
}
