package blackbox

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// Triggers is a flag for what has a file saved. Besides these words, it takes the name of any other kind of incident than a shot, and any cause.
type Triggers []string

const (
	onMark    = "mark"
	onEnd     = "end"
	onFault   = "fault"
	onDispute = "dispute"
)

// UsualTriggers are those that need no diagnosis.
func UsualTriggers() Triggers { return Triggers{onMark, onEnd} }

// TriggerWords returns all but the causes.
func TriggerWords() []string {
	words := []string{onMark, onEnd, onFault}
	for _, kind := range explain.Kinds() {
		words = append(words, wordFor(kind))
	}
	return words
}

func wordFor(kind *incident.Kind) string {
	if kind == explain.ShotKind {
		return onDispute
	}
	return kind.Name
}

// Set replaces the triggers with a list.
func (t *Triggers) Set(list string) error {
	*t = strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
	for _, name := range *t {
		if !slices.Contains(TriggerWords(), name) && (Triggers{name}).kinds() == nil {
			return fmt.Errorf("%q is not a cause, and none of %s", name, strings.Join(TriggerWords(), ", "))
		}
	}
	return nil
}

func (t *Triggers) String() string { return strings.Join(*t, ",") }

// Type is for the flag's help.
func (*Triggers) Type() string { return "list" }

func (t Triggers) has(name string) bool { return slices.Contains(t, name) }

// kinds returns those of which some incident can be a trigger.
func (t Triggers) kinds() []*incident.Kind {
	var kinds []*incident.Kind
	for _, kind := range explain.Kinds() {
		isItsCause := func(name string) bool { return kind.Entry(incident.Cause(name), "").Cause != "" }
		if t.has(onFault) || t.has(wordFor(kind)) || slices.ContainsFunc(t, isItsCause) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

const (
	// settleTime is how old an incident must be for its evidence to be in.
	settleTime = 2500 * time.Millisecond
	lookEvery  = time.Second
)

// watcher diagnoses a game as it is played.
type watcher struct {
	on       Triggers
	last     time.Duration
	byDesign explain.Design
	analyzer *explain.Analyzer
	streamed []*incident.Incident // since the last look
	told     map[identity]bool

	now, lookedAt time.Duration
	savedAt       record.Opt[time.Duration] // the end of the last file
}

type identity struct {
	kind   *incident.Kind
	client record.ID
	t      time.Duration
}

// newWatcher returns nil if no incident can be a trigger.
func newWatcher(s record.Session, opts Options) *watcher {
	kinds := opts.On.kinds()
	if kinds == nil {
		return nil
	}
	w := &watcher{on: opts.On, last: opts.Last, byDesign: explain.DesignOf(s), analyzer: explain.NewAnalyzerOf(s, kinds...), told: map[identity]bool{}}
	w.analyzer.StreamIncidents(func(in *incident.Incident) { w.streamed = append(w.streamed, in) }, kinds...)
	return w
}

func (w *watcher) add(event record.Event, trigger func(why string)) {
	w.analyzer.Add(event)
	if w.now = event.Time(); (w.now - w.lookedAt).Abs() >= lookEvery {
		w.look(settleTime, trigger)
	}
}

// look triggers on each new incident of at least some age. The analyzer streams an incident too late for the ring, so those that it still holds count too.
func (w *watcher) look(settled time.Duration, trigger func(why string)) {
	incidents := w.streamed
	w.streamed, w.lookedAt = nil, w.now
	for _, kind := range w.on.kinds() {
		incidents = append(incidents, w.analyzer.Incidents(kind)...)
	}
	oldest := w.last + settleTime
	for _, in := range incidents {
		key, age := identity{in.Kind, in.Client, in.T}, w.now-in.T
		isSaved := w.savedAt.Set && w.savedAt.Value <= w.now && in.T+aftermath <= w.savedAt.Value
		if age < settled || age > oldest || isSaved || w.told[key] || !w.isTrigger(in) {
			continue
		}
		w.told[key] = true
		trigger(fmt.Sprintf("%s %.40s of client %.40s at %s (%s)", in.Kind.Name, in.Number, in.Client.String(), explain.Clock(in.T), in.Starred()))
	}
	for key := range w.told {
		if (w.now - key.t).Abs() > oldest {
			delete(w.told, key)
		}
	}
}

func (w *watcher) isTrigger(in *incident.Incident) bool {
	isFault := in.Fault && !w.byDesign.Covers(in)
	return w.on.has(string(in.Cause)) || isFault && (w.on.has(onFault) || w.on.has(wordFor(in.Kind)))
}
