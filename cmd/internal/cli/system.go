package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/inconshreveable/mousetrap"
)

// UntilEnded returns a context that ends in every ordinary way in which a program is told to: Ctrl-C,
// SIGTERM, a terminal that closes, and a write to a closed stdout. Those then no longer kill it.
func UntilEnded() (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE}
	if !hangupIgnored {
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(context.Background(), signals...)
}

// hangupIgnored is true under nohup. It must be read before anything listens for the signal.
var hangupIgnored = signal.Ignored(syscall.SIGHUP)

// The errors of Windows for a file that another program has open.
const (
	accessDenied     = syscall.Errno(5)
	sharingViolation = syscall.Errno(32)
	lockViolation    = syscall.Errno(33)
)

// explained adds what to do to an error whose wording does not say.
func explained(err error, system string) error {
	switch errno, _ := errors.AsType[syscall.Errno](err); {
	case system != "windows":
	case errno == sharingViolation || errno == lockViolation:
		return fmt.Errorf("%w (another program holds the file: close it there, or have the game open its log with read sharing)", err)
	case errno == accessDenied:
		return fmt.Errorf("%w (the file may be read-only, or open in another program such as the viewer)", err)
	}
	return err
}

// waitIfDoubleClicked keeps the console that Windows opened for the program from vanishing with an error in it.
func waitIfDoubleClicked() {
	if runtime.GOOS == "windows" && mousetrap.StartedByExplorer() {
		fmt.Fprintln(os.Stderr, "Press Enter to close this window.")
		_, _ = bufio.NewReader(os.Stdin).ReadString('\n') // any answer will do
	}
}
