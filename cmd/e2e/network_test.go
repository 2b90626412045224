package e2e

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestRealProcessesOnLoopback(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	server := s.start("play", "serve", "--listen", "127.0.0.1:0", "--duration", "5m", "-o", "server.hsr")
	s.eventually(server.said, "\n")
	address := strings.Fields(server.said())[2]
	s.wants(s.wait(s.start("play", "serve", "--listen", address), 2), "the port is in use")
	join := func(name string, flags ...string) *process {
		return s.start("play", append([]string{"join", address, "--headless", "--duration", "5m", "-o", name}, flags...)...)
	}

	stays := join("stays.hsr", "--latency", "30ms", "--jitter", "10ms", "--loss", "5%", "--duplicate", "5%")
	s.eventually(server.said, "client 1, as ship 1")
	leaves := join("leaves.hsr")
	s.until(`"shot":2`, "replay", "shots", "--json", "--client", "2", "server.hsr")
	if err := leaves.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	s.wants(s.wait(leaves, 0), "recording: leaves.hsr")
	s.eventually(server.said, "client 2, left")
	rejoins := join("rejoins.hsr", "--draw", "extrapolate")
	s.eventually(server.said, "client 3, as ship 2")
	s.until(`"shot":3`, "replay", "shots", "--json", "--client", "3", "server.hsr")

	if err := server.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	s.wait(server, -1)
	nobody := join("nobody.hsr")
	s.wants(s.wait(stays, 1)+s.wait(rejoins, 1), "the server has gone silent")
	s.wants(s.wait(nobody, 1), "no answer from the server")

	s.wants(s.wait(s.start("replay", "verify", "server.hsr"), 1), "no proper ending")
	s.run("replay", "recover", "server.hsr", "-o", "whole.hsr")
	if got := s.run("replay", "verify", "whole.hsr", "stays.hsr", "leaves.hsr", "rejoins.hsr"); strings.Count(got, "frames re-simulated") != 4 {
		t.Errorf("not all were re-simulated:\n%s", got)
	}
	s.wants(s.run("replay", "merge", "stays.hsr", "whole.hsr", "leaves.hsr", "rejoins.hsr", "-o", "match.hsr"), "±", "ppm")
	s.run("replay", "verify", "match.hsr", "--min-shots", "6")
	if rows := s.run("replay", "shots", "match.hsr", "--json"); strings.Contains(rows, `"unexplained"`) || strings.Contains(rows, `"duplicate"`) {
		t.Error(rows)
	}
	s.wants(s.run("replay", "info", "match.hsr"), "1, 2, 3")
	for _, side := range []string{"whole", "stays"} {
		s.run("replay", "report", side+".hsr", "--client", "1", "--shot", "1", "--anonymize", "-o", side+".zip")
		s.wants(s.run("replay", "verify", side+".zip"), "frames re-simulated")
	}
	if events := s.run("replay", "cat", "whole.hsr"); strings.Contains(events, "127.0.0.1") {
		t.Error("the recording has an address in it")
	}
}

func TestSignalsFinishTheRecording(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		s := newShell(t)
		game := s.start("play", "--headless", "--duration", "1000h", "--ring", "20s", "-o", "game.hsr")
		s.until("game.hsr", "ls")
		importer := s.command("replay", "import", "-", "-o", "live.hsr")
		pipe, err := importer.StdinPipe()
		if err != nil || importer.Start() != nil {
			t.Fatal("cannot start the import: ", err)
		}
		if _, err := io.WriteString(pipe, `{"type":"session","version":1,"tick_rate":60}`+"\n"+`{"type":"mark","t":1,"text":"so far"}`+"\n"); err != nil {
			t.Fatal(err)
		}
		s.until("so far", "replay", "cat", "live.hsr") // while the pipe is open and quiet

		for _, p := range []*process{game, importer} {
			if err := p.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			s.wait(p, 0)
		}
		s.wants(s.run("replay", "verify", "game.hsr", "live.hsr"), "frames re-simulated")
	}
}

func TestAClosedStdoutFinishesTheRecording(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	out, in, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	server := s.command("play", "serve", "--listen", "127.0.0.1:0", "--duration", "5m", "--ring", "9s", "-o", "server.hsr")
	server.Stdout = in
	if err := errors.Join(server.Start(), in.Close()); err != nil {
		t.Fatal(err)
	}
	first, err := bufio.NewReader(out).ReadString('\n')
	if err := errors.Join(err, out.Close()); err != nil {
		t.Fatal(err)
	}
	client := s.start("play", "join", strings.Fields(first)[2], "--headless", "--duration", "1s")
	s.wait(server, 0)
	_ = client.Wait() // it may or may not have got in
	s.wants(s.run("replay", "verify", "server.hsr"), "frames re-simulated")
}

func TestInstallSaysWhenAnotherPlayComesFirst(t *testing.T) {
	ours, err := exec.LookPath("play")
	script, _ := filepath.Abs("../../.ci/installed")
	s := newShell(t)
	if err := errors.Join(err, os.WriteFile(filepath.Join(s.dir, "play"), nil, 0o700)); err != nil {
		t.Fatal(err)
	}
	if said := s.run(script, filepath.Dir(ours)); strings.Count(said, "\n") != 1 {
		t.Errorf("with nothing in the way it says %q", said)
	}
	s.env = append(s.env, "PATH="+s.dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	s.wants(s.run(script, filepath.Dir(ours)), "sox's sound player")
}
