package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/ui"
	"github.com/hindsight/hindsight/view/window"
)

// warmUpFrames are drawn before the game starts. A window's first frames are slow,
// and the range's clock would keep the lag of its first snapshot for good.
const warmUpFrames = 8

// player is a game in a window.
type player struct {
	game     *sim.Game
	step     func(sim.Input)
	rec      *recording
	screen   *view.Live
	duration time.Duration

	// mu is held for a frame, and for a step without one.
	mu        sync.Mutex
	opened    time.Time
	lastStep  time.Time
	lastFrame time.Time
	frames    int
	held      map[string]bool

	background  sync.WaitGroup
	notices     chan string
	notice      string
	noticeUntil time.Time
}

// inWindow plays a game until its window closes. leave is called before the recording is finished.
func inWindow(cmd *cobra.Command, o *options, name string, game *sim.Game, step func(sim.Input), leave func() error) error {
	rec, err := startRecording(cmd, o, game, name, false)
	if err != nil {
		return errors.Join(err, leave())
	}
	p := &player{
		game: game, step: step, rec: rec, screen: view.NewLive(game.Session()), duration: o.duration, opened: time.Now(),
		held: map[string]bool{}, notices: make(chan string, 16),
	}
	game.Record(func(e record.Event) {
		rec.Write(e)
		p.screen.Add(e)
	})
	size := ui.Pt(960, 660)
	if o.settings.Mode == sim.Arena {
		size = ui.Pt(1200, 720)
	}
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	p.background.Go(func() { p.keepGoing(ctx, stop) })
	end := sync.OnceValue(func() error {
		stop()
		p.background.Wait()
		p.mu.Lock()
		defer p.mu.Unlock()
		return cmp.Or(leave(), rec.finish())
	})
	window.BeforeExit(func() { _ = end() }) // there is no one to return it to
	defer window.BeforeExit(nil)

	err = window.Run(ctx, window.Options{Title: "Hindsight " + o.settings.Mode, Size: size}, p)
	if err != nil && p.frames == 0 { // no window, so no game to keep
		stop()
		p.background.Wait()
		return errors.Join(err, leave(), rec.Close(), rec.file.Discard())
	}
	return cmp.Or(err, end())
}

// hiddenAfter is how long without a frame shows that the window is minimised, or being dragged.
const hiddenAfter = 200 * time.Millisecond

// keepGoing steps the game, with no keys held, while the window gets no frames. A server would otherwise
// take the silence for a client that has gone. It calls over when the game's time is up.
func (p *player) keepGoing(ctx context.Context, over func()) {
	steps := time.NewTicker(frameTime)
	defer steps.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-steps.C:
			if p.stepUnseen(now) {
				over()
			}
		}
	}
}

func (p *player) stepUnseen(now time.Time) (over bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	unseen := now.Sub(cmp.Or(p.lastFrame, p.opened))
	if unseen < hiddenAfter {
		return false
	}
	status := p.advance(sim.Input{}, now, p.frames > warmUpFrames || unseen > 2*time.Second)
	return p.duration > 0 && status.Now >= p.duration
}

// advance lets the time up to now pass, for the game too if it has started.
func (p *player) advance(in sim.Input, now time.Time, started bool) sim.Status {
	in.DT = now.Sub(cmp.Or(p.lastStep, now))
	p.lastStep = now
	switch status := p.game.Status(); {
	case status.Ended != nil:
		_ = p.rec.finish() // inWindow reports it
	case started:
		p.screen.Show(status.Client)
		p.step(in)
	}
	return p.game.Status()
}

// Frame implements ui.Program.
func (p *player) Frame(now time.Time, size ui.Point, events []ui.Event) ui.Picture {
	p.mu.Lock()
	defer p.mu.Unlock()
	status := p.game.Status()
	in, quit := p.read(events, &status)
	p.frames++
	p.lastFrame = now
	status = p.advance(in, now, p.frames > warmUpFrames)

	select {
	case p.notice = <-p.notices:
		p.noticeUntil = now.Add(5 * time.Second)
	default:
	}
	hud := hudOf(&status, p.rec.ring != nil)
	if err := p.rec.Err(); err != nil {
		hud.Notice = "Recording has stopped: " + err.Error()
	} else if now.Before(p.noticeUntil) {
		hud.Notice = p.notice
	}
	return ui.Picture{List: p.screen.Draw(size, hud), Animating: true, Quit: quit || p.duration > 0 && status.Now >= p.duration}
}

func (p *player) read(events []ui.Event, s *sim.Status) (in sim.Input, quit bool) {
	tapped := map[string]bool{} // pressed in this frame, even if let go again
	for _, e := range events {
		switch e.Action {
		case ui.Press:
			if !p.lastFrame.IsZero() {
				in.Aim = record.Some(p.screen.ToWorld(e.Pos))
			}
			if e.Shift && s.Settings.Mode == sim.Arena { // which any other button counts as
				in.Weapon = sim.Rocket
			}
		case ui.KeyDown:
			if !p.held[e.Key] {
				quit = p.press(e.Key, s, &in) || quit
			}
			p.held[e.Key], tapped[e.Key] = true, true
		case ui.KeyUp:
			delete(p.held, e.Key)
		case ui.Blur:
			clear(p.held)
		}
	}
	down := func(a, b string) bool { return p.held[a] || p.held[b] || tapped[a] || tapped[b] }
	if s.Settings.Mode == sim.Arena {
		in.Thrust = down("Up", "W")
		if down("Left", "A") {
			in.Turn--
		}
		if down("Right", "D") {
			in.Turn++
		}
	}
	return in, quit
}

func (p *player) press(key string, s *sim.Status, in *sim.Input) (quit bool) {
	switch key {
	case "Escape", "Q":
		return true
	case "Space":
		in.FireSeen = true
	case "E", "F":
		if s.Settings.Mode == sim.Arena {
			in.FireSeen, in.Weapon = true, map[string]string{"E": sim.Rocket, "F": sim.Melee}[key]
		}
	case "L":
		in.NextLatency = true
	case "M":
		in.Mark = true
		p.say("Marked.")
	case "R":
		p.inBackground(func(path string) string { return "Saved " + path })
	case "V":
		if client, shot := s.Client, s.Shots; shot == 0 {
			p.say("There is no shot to look at yet.")
		} else {
			p.inBackground(func(path string) string { return openViewer(path, client, shot) })
		}
	default:
		changeSetting(key, &s.Settings, in)
	}
	return false
}

func (p *player) say(text string) {
	select {
	case p.notices <- text:
	default:
	}
}

// inBackground gets the recording so far onto the disk without holding the game up, and then says what use makes of it.
func (p *player) inBackground(use func(path string) string) {
	p.background.Go(func() {
		if path, err := p.rec.snapshot(); err != nil {
			p.say(err.Error())
		} else {
			p.say(use(path))
		}
	})
}

func openViewer(path string, client record.ID, shot int) string {
	program := "replay"
	if self, err := os.Executable(); err == nil {
		if sibling, err := exec.LookPath(filepath.Join(filepath.Dir(self), program)); err == nil {
			program = sibling
		}
	}
	viewer := exec.Command(program, "--follow", "--client", client.String(), "--shot", fmt.Sprint(shot), "--", path) // with no context: it outlives the game
	viewer.Stderr = os.Stderr
	if err := viewer.Start(); err != nil {
		return "Cannot start replay, which must be beside play or on the PATH: " + err.Error()
	}
	go func() { _ = viewer.Wait() }() // it reports its own errors
	return fmt.Sprintf("Opened shot %d in the viewer.", shot)
}
