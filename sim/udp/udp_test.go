package udp

import (
	"net"
	"os"
	"syscall"
	"testing"
)

func TestATakenPortIsKnownOnEverySystem(t *testing.T) {
	for errno, want := range map[syscall.Errno]bool{syscall.EADDRINUSE: true, 10048: true, syscall.EACCES: false, 10013: false} {
		err := &net.OpError{Op: "listen", Err: os.NewSyscallError("bind", errno)}
		if got := isInUse(err); got != want {
			t.Errorf("error %d: got %t, want %t", errno, got, want)
		}
	}
}
