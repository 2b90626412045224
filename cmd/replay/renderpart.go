package main

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view"
)

const (
	// largeRecording is the size in bytes from which reading it all takes about a second or more.
	largeRecording = 4 << 20
	// These are how much of a large recording the picture of a shot is made from.
	shownBefore = 2500 * time.Millisecond
	shownAfter  = 1500 * time.Millisecond
)

// load returns a viewer of the whole recording or, for one shot of a large one, of that shot alone.
func (r *renderer) load(path string, file *record.Reader) (*view.Viewer, error) {
	name := filepath.Base(path)
	info, err := os.Stat(path)
	if err == nil && info.Size() >= largeRecording && r.kind == explain.ShotKind && !r.at.given && !r.hasRange() && r.round == 0 {
		if v, err := r.loadShot(name, file); v != nil || err != nil {
			return v, err
		}
	}
	return view.Load(name, file)
}

// loadShot opens the seconds around the shot as if they were its clip. It returns nil unless they tell the whole recording's story.
func (r *renderer) loadShot(name string, file *record.Reader) (*view.Viewer, error) {
	found, err := r.findNumbered(file)
	if found.Incident == nil {
		return nil, err
	}
	part, err := file.Within(found.T-shownBefore, found.T+shownAfter)
	if err != nil {
		return nil, err
	}
	v, err := view.Load(name, asClip{part, found.Clip()})
	if err != nil {
		return nil, err
	}
	same := func(s *explain.Shot) bool { return s.Account() == found.Facts.Account() }
	if v.Doubt() != "" || !slices.ContainsFunc(v.Shots(), same) {
		return nil, nil
	}
	return v, nil
}

// asClip is a part of a recording that says that it is a clip.
type asClip struct {
	*record.Reader
	clip record.Clip
}

func (c asClip) Session() record.Session {
	s := c.Reader.Session()
	s.Clip = record.Some(c.clip)
	return s
}
