//go:build unix

package blackbox

import (
	"os"
	"os/signal"
	"syscall"
)

// Listen makes SIGUSR1 a trigger, for as long as the program runs.
func (r *Recorder) Listen() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGUSR1)
	go func() {
		for range signals {
			r.Signal()
		}
	}()
}
