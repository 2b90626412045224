package export

import (
	"math"
	"strings"

	"github.com/hindsight/hindsight/cmd/internal/fleet"
	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/record/incident"
)

// The rows of the tables. Their columns have the names that they have in JSON. What is absent is null.
// An ID is text, since one game's are numbers and another's are not. Add a column only at the end.

// origin leads every row, so that most questions need no join.
type origin struct {
	Session string  `parquet:"session,dict"`
	File    string  `parquet:"file,dict"`
	Match   *string `parquet:"match,dict"`
	Build   *string `parquet:"build,dict"`
}

// certainty is the columns of an incident.Certainty. A column that a release lacks must allow null or be a list, for its rows' sake.
type certainty struct {
	Proof  *string  `parquet:"proof,dict"`
	Also   []string `parquet:"also,list"`
	Rivals []string `parquet:"rivals,list"`
	Next   *string  `parquet:"next,dict"`
}

func certaintyOf(in *incident.Incident) certainty {
	return certainty{orNull(in.Proof), strings.Fields(string(in.Also)), strings.Fields(string(in.Rivals)), orNull(in.Next)}
}

type sessionRow struct {
	origin
	Game           *string  `parquet:"game"`
	Holds          string   `parquet:"holds"`
	Units          *string  `parquet:"units"`
	TickRate       float64  `parquet:"tick_rate"`
	InterpTicks    *float64 `parquet:"interp_ticks"`
	MaxRewindTicks *float64 `parquet:"max_rewind_ticks"`
	Duration       float64  `parquet:"duration"`
	Clients        int64    `parquet:"clients"`
	Shots          int64    `parquet:"shots"`
	Disputes       int64    `parquet:"disputes"`
	Corrections    int64    `parquet:"corrections"`
	Minutes        float64  `parquet:"minutes"`
	Findings       int64    `parquet:"findings"`
	Warnings       int64    `parquet:"warnings"`

	Fields map[string]string `parquet:"fields"`
}

type shotRow struct {
	origin
	Client        string   `parquet:"client,dict"`
	Latency       *float64 `parquet:"latency_ms"`
	Shot          string   `parquet:"shot"`
	Pellet        *int64   `parquet:"pellet"`
	T             float64  `parquet:"t"`
	Weapon        *string  `parquet:"weapon,dict"`
	Verdict       string   `parquet:"verdict,dict"`
	Reason        *string  `parquet:"reason,dict"`
	OnScreen      *string  `parquet:"on_screen,dict"`
	WithoutRewind *string  `parquet:"without_rewind,dict"`
	AgeTicks      *float64 `parquet:"age_ticks"`
	Target        *string  `parquet:"target,dict"`
	Part          *string  `parquet:"part,dict"`
	SeenPart      *string  `parquet:"seen_part,dict"`
	Margin        *float64 `parquet:"margin"`
	BehindCover   *bool    `parquet:"behind_cover"`
	Disputed      *bool    `parquet:"disputed"`
	Cause         string   `parquet:"cause,dict"`
	Detail        *string  `parquet:"detail,dict"`
	Explanation   string   `parquet:"explanation"`
	certainty
	Field *string `parquet:"field,dict"`
	Leg   *int64  `parquet:"leg"`
}

type correctionRow struct {
	origin
	Client      string   `parquet:"client,dict"`
	Latency     *float64 `parquet:"latency_ms"`
	T           float64  `parquet:"t"`
	Input       int64    `parquet:"input"`
	Distance    *float64 `parquet:"distance"`
	Cause       string   `parquet:"cause,dict"`
	Began       *int64   `parquet:"began"`
	Field       *string  `parquet:"field,dict"`
	Fault       bool     `parquet:"fault"`
	Explanation string   `parquet:"explanation"`
	certainty
}

// incidentRow is that of any kind that has no row of its own.
type incidentRow struct {
	origin
	Client      string   `parquet:"client,dict"`
	Latency     *float64 `parquet:"latency_ms"`
	T           float64  `parquet:"t"`
	Number      string   `parquet:"number"`
	Distance    *float64 `parquet:"distance"`
	Cause       string   `parquet:"cause,dict"`
	Detail      *string  `parquet:"detail,dict"`
	Fault       bool     `parquet:"fault"`
	Explanation string   `parquet:"explanation"`
	certainty
}

type glitchRow struct {
	incidentRow
	Duration float64  `parquet:"duration"`
	Entities []string `parquet:"entities,list"`
	Look     string   `parquet:"look,dict"`
}

type desyncRow struct {
	incidentRow
	Tick   int64             `parquet:"tick"`
	Field  string            `parquet:"field"`
	Values map[string]string `parquet:"values"`
}

type rollbackRow struct {
	incidentRow
	Tick    int64    `parquet:"tick"`
	Depth   int64    `parquet:"depth"`
	Players []string `parquet:"players,list"`
	Changed []string `parquet:"changed,list"`
}

type findingRow struct {
	origin
	Client           string   `parquet:"client"`
	Latency          *float64 `parquet:"latency_ms"`
	Kind             string   `parquet:"kind"`
	Detail           *string  `parquet:"detail"`
	Weapon           *string  `parquet:"weapon"`
	Disputes         *int64   `parquet:"disputes"`
	GrowsWithLatency bool     `parquet:"grows_with_latency"`
	From             float64  `parquet:"from"`
	To               float64  `parquet:"to"`
	// The example to open. That of a further kind is the row of its table with this client and time.
	Shot       *string  `parquet:"shot"`
	Pellet     *int64   `parquet:"pellet"`
	Correction *int64   `parquet:"correction"`
	T          *float64 `parquet:"t"`

	Text    string `parquet:"text"`
	Summary string `parquet:"summary"`

	Proof    *string  `parquet:"proof"`
	Rivals   []string `parquet:"rivals,list"`
	Next     *string  `parquet:"next"`
	Field    *string  `parquet:"field"`
	Harm     *float64 `parquet:"harm"`
	ByDesign *bool    `parquet:"by_design"`
}

// valid mends text that is not UTF-8, for which a reader would refuse the whole table.
func valid(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

func orNull[T ~string](text T) *string {
	if text == "" {
		return nil
	}
	return new(valid(string(text)))
}

// number makes NaN null. In SQL one NaN would spoil a whole sum, and count as the largest value.
func number(x *float64) *float64 {
	if x == nil || math.IsNaN(*x) {
		return nil
	}
	return x
}

func optional[T any](o record.Opt[T]) *T {
	if !o.Set {
		return nil
	}
	return &o.Value
}

func (m *match) sessionRow() sessionRow {
	s, total := &m.session, m.stats.Total
	row := sessionRow{
		origin: m.origin, Game: orNull(s.Game), Holds: string(m.stats.Holds), Units: orNull(s.Units), TickRate: s.TickRate,
		InterpTicks: number(optional(s.InterpTicks)), MaxRewindTicks: number(optional(s.MaxRewindTicks)), Duration: m.duration.Seconds(),
		Clients: int64(len(m.stats.Clients)), Shots: int64(total.Shots), Corrections: int64(len(m.incidents[explain.CorrectionKind])),
		Findings: int64(len(m.stats.Findings)), Warnings: int64(m.warnings), Fields: map[string]string{},
	}
	for _, n := range total.Disputes {
		row.Disputes += int64(n)
	}
	for _, t := range m.stats.Clients {
		if t.Corrections != nil {
			row.Minutes += t.Played.Minutes()
		}
	}
	for name, value := range fleet.SessionFields(*s) {
		row.Fields[valid(name)] = valid(value)
	}
	return row
}

func (m *match) shotRow(in *incident.Incident) shotRow {
	r := in.Facts.(*explain.Shot).Row()
	return shotRow{
		origin: m.origin, Client: valid(r.Client.String()), Latency: number(m.latency[r.Client]), Shot: valid(r.Shot.String()), Pellet: r.Pellet, T: r.T,
		Weapon: orNull(r.Weapon), Verdict: valid(string(r.Verdict)), Reason: orNull(r.Reason), OnScreen: orNull(r.OnScreen),
		WithoutRewind: orNull(r.WithoutRewind), AgeTicks: number(r.AgeTicks), Target: orNull(r.Target.String()), Part: orNull(r.Part),
		SeenPart: orNull(r.SeenPart), Margin: number(r.Margin), BehindCover: r.BehindCover, Disputed: r.Disputed, Cause: string(r.Cause),
		Detail: orNull(r.Detail), Explanation: valid(r.Explanation), certainty: certaintyOf(in), Field: orNull(r.Field), Leg: r.Leg,
	}
}

func (m *match) correctionRow(in *incident.Incident) correctionRow {
	r := in.Facts.(*explain.Correction).Row()
	return correctionRow{
		origin: m.origin, Client: valid(r.Client.String()), Latency: number(m.latency[r.Client]), T: r.T, Input: r.Input, Distance: number(r.Distance),
		Cause: string(r.Cause), Began: r.Began, Field: orNull(r.Field), Fault: r.Fault, Explanation: valid(r.Explanation), certainty: certaintyOf(in),
	}
}

func (m *match) incidentRow(in *incident.Incident) incidentRow {
	r := in.Row("")
	return incidentRow{
		origin: m.origin, Client: valid(r.Client.String()), Latency: number(m.latency[r.Client]), T: r.T, Number: valid(r.Number),
		Distance: number(r.Distance), Cause: string(r.Cause), Detail: orNull(r.Detail), Fault: r.Fault, Explanation: valid(r.Explanation), certainty: certaintyOf(in),
	}
}

func (m *match) glitchRow(in *incident.Incident) glitchRow {
	g := in.Facts.(*explain.Glitch)
	row := glitchRow{incidentRow: m.incidentRow(in), Duration: g.Duration.Seconds(), Look: string(g.Look)}
	for _, id := range g.Entities {
		row.Entities = append(row.Entities, valid(id.String()))
	}
	return row
}

func (m *match) desyncRow(in *incident.Incident) desyncRow {
	d := in.Facts.(*explain.Desync)
	row := desyncRow{incidentRow: m.incidentRow(in), Tick: d.Tick, Field: valid(d.Field), Values: map[string]string{}}
	for _, v := range d.Values {
		if v.JSON != "" {
			row.Values[valid(v.Of)] = valid(v.JSON)
		}
	}
	return row
}

func (m *match) rollbackRow(in *incident.Incident) rollbackRow {
	r := in.Facts.(*explain.Rollback)
	row := rollbackRow{incidentRow: m.incidentRow(in), Tick: r.Tick, Depth: int64(r.Depth)}
	for _, player := range r.Players {
		row.Players = append(row.Players, valid(player))
	}
	for _, change := range r.Changes {
		row.Changed = append(row.Changed, valid(change.Field))
	}
	return row
}

func (m *match) findingRow(f explain.Finding) findingRow {
	row := findingRow{
		origin: m.origin, Client: valid(f.Client.String()), Latency: number(m.latency[f.Client]), Kind: f.Kind, Detail: orNull(f.Detail), Weapon: orNull(f.Weapon),
		GrowsWithLatency: f.GrowsWithLatency, From: f.From, To: f.To, Text: valid(f.Text), Summary: valid(f.Summary),
		Proof: orNull(f.Proof), Rivals: strings.Fields(string(f.Rivals)), Next: orNull(f.Next), Field: orNull(f.Field), Harm: number(&f.Harm), ByDesign: &f.ByDesign,
	}
	if f.Disputes != nil {
		row.Disputes = new(int64(*f.Disputes))
	}
	if f.Incident == nil {
		return row
	}
	row.T = new(f.Incident.Row("").T)
	switch example := f.Incident.Facts.(type) {
	case *explain.Shot:
		row.Shot, row.Pellet = new(valid(example.ID.String())), optional(example.Pellet)
	case *explain.Correction:
		row.Correction = new(example.Input)
	}
	return row
}
