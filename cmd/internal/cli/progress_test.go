package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestProgressFollowsOneFileAndGivesWayToOutput(t *testing.T) {
	path := filepath.Join(t.TempDir(), "big")
	if err := os.WriteFile(path, make([]byte, 1000), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	src := Watch(file)
	defer func() { _ = src.Close() }()
	var terminal strings.Builder
	defer startProgress(&terminal, 1000)()
	read := func(bytes int64) {
		if _, err := io.CopyN(io.Discard, src, bytes); err != nil {
			t.Fatal(err)
		}
	}
	lastLine := func() string {
		text := strings.TrimSuffix(terminal.String(), "\r")
		return strings.TrimSpace(text[strings.LastIndex(text, "\r")+1:])
	}

	read(100)
	if terminal.Len() > 0 {
		t.Errorf("short work shows %q", terminal.String())
	}
	progress.quiet = time.Time{}
	read(300)
	if !strings.Contains(lastLine(), "40%") {
		t.Errorf("after 400 of 1,000 bytes it shows %q", terminal.String())
	}
	device, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = device.Close() }()
	HideProgress(device)
	if lastLine() != "" {
		t.Errorf("before output it shows %q", terminal.String())
	}
}
