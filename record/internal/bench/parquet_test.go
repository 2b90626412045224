package bench

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// The Parquet baseline is three typed tables under zstd. It is meant to do well: rows are sorted so that
// each entity's are together, integers are delta-coded, and each table takes the best of three encodings
// for its floats. It also leaves out the session, the mesh and a game's own fields on entities.

type eventRow struct {
	Type   string `parquet:",dict"`
	Client string `parquet:",dict"`
	Number int64  `parquet:",delta"` // its place in the recording
	T      int64  `parquet:",delta"`
	Tick   int64  `parquet:",delta"`
	Serial int64  `parquet:",delta"` // of a shot or an input
	Pellet int64  `parquet:",delta"`
	Words  string `parquet:",dict"` // weapon, outcome, target and part; or side and outside
	Fields string `parquet:",dict"` // controls and state, as JSON

	From, To                          *geom.Vec // a ray, a camera, a correction, or a move's position and velocity
	RenderTick, RewindTick, Wall, FOV *float64
}

type entityRow struct {
	Stream, ID, Part, Kind string `parquet:",dict"`
	Event, Life            int64  `parquet:",delta"`

	Pos                        geom.Vec
	Vel, Capsule, Box          *geom.Vec
	Rot                        *geom.Quat
	Angle, Radius              *float64
	Blocks, Ignored, Predicted bool
}

type waypointRow struct {
	Event int64 `parquet:",delta"`
	record.Waypoint
}

func unlessZero[T comparable](v T) *T {
	if v == *new(T) {
		return nil
	}
	return &v
}

func eventRowOf(event record.Event) (row eventRow, path []record.Waypoint) {
	var client record.ID
	switch e := event.(type) {
	case record.Tick:
		row.Tick = e.Tick
	case record.Snapshot:
		client, row.Tick = e.Client, e.Tick
	case record.Frame:
		c := e.Camera().Value
		client, row.RenderTick, row.Words = e.Client, &e.RenderTick, e.Extra.Get("mode")
		row.From, row.To, row.FOV = unlessZero(c.Pos), unlessZero(c.Aim), unlessZero(c.FOV.Value)
	case record.Shot:
		d := e.Details()
		client, row.Serial, row.Pellet, row.Words = e.Client, serial(e.Shot), d.Pellet.Value, d.Weapon
		row.From, row.To, row.RenderTick, row.Wall = &e.Origin, &e.Aim, &e.RenderTick, unlessZero(d.Wall.Value)
	case record.Verdict:
		d := e.Details()
		client, row.Serial, row.Pellet, row.Tick = e.Client, serial(e.Shot), d.Pellet.Value, e.Tick
		row.Words, path = d.Weapon+string(e.Outcome)+e.Target.String()+d.Part, d.Path
		row.From, row.To, row.Wall = unlessZero(e.Origin.Value), unlessZero(e.Aim.Value), unlessZero(d.Wall.Value)
		row.RenderTick, row.RewindTick = unlessZero(e.RenderTick.Value), unlessZero(e.RewindTick.Value)
	case record.Custom:
		client = e.Client
		if m, ok := e.Move(); ok {
			row.Serial, row.Tick, row.Words, row.Fields = m.Input, int64(m.Tick.Value), m.Side+m.Outside, string(m.Controls+m.State)
			row.From, row.To = &m.Pos, unlessZero(m.Vel.Value)
		} else if c, ok := e.Correction(); ok {
			row.Serial, row.From, row.To = c.Input, &c.From, &c.To
		} else if i, ok := e.Impact(); ok {
			row.Serial, row.Words, path = serial(i.Shot), string(i.Outcome)+i.Target.String()+i.Part, i.Path
		}
	}
	row.Type, row.Client, row.T = event.Type(), client.String(), int64(event.Time())
	return row, path
}

func serial(id record.ID) int64 {
	n, _ := strconv.ParseInt(id.String(), 10, 64) // 0 for a text
	return n
}

func parquetSize(all []record.Event) int {
	var events []eventRow
	var entities []entityRow
	var waypoints []waypointRow
	for n, event := range all {
		row, path := eventRowOf(event)
		row.Number = int64(n)
		events = append(events, row)
		for _, e := range entitiesOf(event) {
			entities = append(entities, entityRow{
				row.Type + row.Client, e.ID.String(), e.Part(), e.Kind, row.Number, e.Life.Value, e.Pos,
				unlessZero(e.Vel), unlessZero(e.Capsule), unlessZero(e.Box), unlessZero(e.Quat), unlessZero(e.Angle), unlessZero(e.Radius),
				e.Blocks, e.Ignored, e.Predicted,
			})
		}
		for _, point := range path {
			waypoints = append(waypoints, waypointRow{row.Number, point})
		}
	}
	slices.SortStableFunc(events, func(a, b eventRow) int { return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.Client, b.Client)) })
	slices.SortStableFunc(entities, func(a, b entityRow) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Part, b.Part)) })
	byEntity := tableSize(entities)
	slices.SortStableFunc(entities, func(a, b entityRow) int { return cmp.Compare(a.Stream, b.Stream) })
	return tableSize(events) + min(byEntity, tableSize(entities)) + tableSize(waypoints)
}

func tableSize[Row any](rows []Row) int {
	if len(rows) == 0 {
		return 0
	}
	var sizes []int
	for _, floats := range []encoding.Encoding{&parquet.Plain, &parquet.ByteStreamSplit, &parquet.RLEDictionary} {
		var file bytes.Buffer
		check(parquet.Write(&file, rows, parquet.Compression(&parquet.Zstd), parquet.DefaultEncodingFor(parquet.Double, floats), parquet.DataPageStatistics(false)))
		sizes = append(sizes, file.Len())
	}
	return slices.Min(sizes)
}
