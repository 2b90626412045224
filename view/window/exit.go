//go:build cgo && !windows

package window

/*
#include <stdlib.h>

extern void hindsightExiting(void);

static void watchExit(void) { atexit(hindsightExiting); }
*/
import "C"

// The system's libraries may end the process with C's exit, and no event comes first.
// On macOS Cmd+Q does so, and under X11 the loss of the display.
func init() { C.watchExit() }
