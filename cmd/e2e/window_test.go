package e2e

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// withDisplay starts a virtual display for the shell's programs.
func (s *shell) withDisplay() *process {
	s.Helper()
	if runtime.GOOS != "linux" {
		s.Skip("the windows are driven through Xvfb")
	}
	x := s.command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-noreset", "-nolisten", "tcp")
	x.Stderr, x.Cancel = nil, func() error { return x.Process.Signal(os.Interrupt) }
	if err := x.Start(); err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = x.Wait() })
	s.eventually(x.said, "\n")
	s.env = append(s.env, "DISPLAY=:"+strings.TrimSpace(x.said()), "WAYLAND_DISPLAY=")
	return x
}

// insist repeats some input until it has had an effect: a window takes none until it has drawn.
func (s *shell) insist(input []string, want string, program string, args ...string) {
	s.Helper()
	s.eventually(func() string {
		s.run("xdotool", append(input, "sleep", "0.4")...)
		p := s.command(program, args...)
		_ = p.Run() // it may fail until then
		return p.said()
	}, want)
}

func TestPlayAndDebriefInRealWindows(t *testing.T) {
	s := newShell(t)
	s.withDisplay()
	game := s.start("play", "--latency", "10ms", "--max-rewind", "60", "-o", "game.hsr")
	s.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "Hindsight range", "mousemove", "--window", "%1", "480", "600")
	s.insist([]string{"key", "space"}, `"verdict":"hit"`, "replay", "shots", "--json", "game.hsr")
	s.insist([]string{"click", "1"}, "behind the shooter", "replay", "shots", "game.hsr")
	s.run("xdotool", "key", "m", "l", "sleep", "0.3", "key", "Escape")
	s.wants(s.wait(game, 0), "hits with rewind", "recording: game.hsr")
	s.wants(s.run("replay", "verify", "game.hsr", "--max-disputed", "0"), "frames re-simulated")
	s.wants(s.run("replay", "info", "game.hsr"), "1 change", "1 mark")

	viewer := s.start("replay", "game.hsr", "--shot", "1")
	s.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "Hindsight: game.hsr", "windowsize", "%1", "1100", "800", "mousemove", "--window", "%1", "300", "300")
	s.insist([]string{"key", "b"}, "game-shot-1.zip", "ls")
	s.run("xdotool", "key", "Down", "Right", "Left", "n")
	s.run("xdotool", "type", "Why? Look!")
	s.run("xdotool", "key", "Return")
	s.until("Why? Look!", "cat", "game.hsr.notes.json")
	s.insist([]string{"key", "b"}, "game-shot-2.zip", "ls")

	// On to another file, with the command that reopens this moment pasted into a note there.
	s.run("replay", "clip", "game.hsr", "--shot", "1", "-o", "other.hsr")
	s.run("xdotool", "key", "Y", "sleep", "0.3", "key", "O", "sleep", "0.3", "type", "other")
	s.run("xdotool", "key", "Return", "search", "--sync", "--name", "Hindsight: other.hsr")
	s.insist([]string{"key", "n", "ctrl+v", "sleep", "0.5", "key", "Return"}, "game.hsr --client=1 --shot=2", "cat", "other.hsr.notes.json")
	s.run("xdotool", "key", "q")
	if said := s.wait(viewer, 0); said != "" {
		t.Errorf("the viewer said %q", said)
	}
	s.wants(s.run("replay", "cat", "game-shot-2.zip"), `"text":"Why? Look!"`)

	s.wants(s.wait(s.start("replay", "game.hsr", "--shot", "999"), 2), "there is no shot 999")
	s.env = append(s.env, "DISPLAY=:4999")
	s.wants(s.wait(s.start("play"), 2), "cannot open a window")
	if litter, _ := filepath.Glob(filepath.Join(s.dir, "recordings", "*")); len(litter) > 0 {
		t.Errorf("a game that never started left %v", litter)
	}
}

// Xlib ends a program that loses its display with C's exit, as macOS does on Cmd+Q.
func TestAWindowedClientSavesItsRingWhenTheSystemEndsIt(t *testing.T) {
	s := newShell(t)
	display := s.withDisplay()
	server := s.start("play", "serve", "--listen", "127.0.0.1:0", "--duration", "5m")
	s.eventually(server.said, "\n")
	game := s.start("play", "join", strings.Fields(server.said())[2], "--ring", "9s")
	s.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "Hindsight arena", "mousemove", "--window", "%1", "480", "600")
	s.insist([]string{"key", "r"}, "-saved.hsr", "ls", "recordings")
	s.run("xdotool", "sleep", "3")
	if err := display.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	_ = game.Wait() // the exit code is Xlib's
	s.wants(game.said(), "recording: recordings/play-client-")
	s.eventually(server.said, "client 1, left")
	s.wants(s.run("replay", "verify", "recordings/play-client-*[0-9].hsr"), "frames re-simulated")
}

func TestEveryWeaponInARealWindowOverUDP(t *testing.T) {
	s := newShell(t)
	s.withDisplay()
	server := s.start("play", "serve", "--listen", "127.0.0.1:0", "--duration", "5m", "--max-rewind", "120", "-o", "server.hsr")
	s.eventually(server.said, "\n")
	game := s.start("play", "join", strings.Fields(server.said())[2], "-o", "client.hsr")
	s.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "Hindsight arena", "mousemove", "--window", "%1", "480", "400")
	s.insist([]string{"click", "3"}, `"weapon":"rocket","path"`, "replay", "cat", "server.hsr")
	s.insist([]string{"key", "f"}, `"weapon":"melee"`, "replay", "cat", "server.hsr")
	s.run("xdotool", "key", "Escape")
	s.wait(game, 0)
	s.wants(s.run("replay", "info", "client.hsr"), " impact", " move")
	s.wants(s.run("replay", "verify", "client.hsr"), "frames re-simulated")
}
