package edit

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/geom"
)

// This file keeps the order in which files are given from deciding anything.

// compareClients orders the clients' files by what they hold.
func compareClients(a, b *survey) int {
	return cmp.Or(
		a.firstClient.Compare(b.firstClient),
		bytes.Compare(record.AppendJSON(nil, a.Session()), record.AppendJSON(nil, b.Session())),
		cmp.Compare(a.count, b.count),
		cmp.Compare(a.end, b.end),
		strings.Compare(a.Name(), b.Name()),
	)
}

// filling completes the server's session from those of the clients.
type filling struct {
	clients []record.Session
	// disputed has, for each client, the fields that it gives and that the merged session does not take from it.
	disputed [][]string
}

// filledIn returns the server's session with what only the clients' say, and what each of them says in vain.
// A field on which they differ stays out, since one client's value would be wrong for another. Of tolerances
// the smallest stands, because that one hides nothing.
func filledIn(s record.Session, clients []record.Session) (record.Session, [][]string) {
	type number = record.Opt[float64]
	f := &filling{clients, make([][]string, len(clients))}
	s.InterpTicks = agreed(f, "interp_ticks", s.InterpTicks, func(c record.Session) number { return c.InterpTicks })
	s.MaxRewindTicks = agreed(f, "max_rewind_ticks", s.MaxRewindTicks, func(c record.Session) number { return c.MaxRewindTicks })
	s.Range = agreed(f, "range", s.Range, func(c record.Session) number { return c.Range })
	s.Bounds = agreed(f, "bounds", s.Bounds, func(c record.Session) record.Opt[[2]geom.Vec] { return c.Bounds })
	s.Units = agreed(f, "units", s.Units, func(c record.Session) string { return c.Units })

	has := s.Details()
	all := has
	all.Up = agreed(f, "up", has.Up, func(c record.Session) string { return c.Details().Up })
	all.Handed = agreed(f, "handed", has.Handed, func(c record.Session) string { return c.Details().Handed })
	all.TickWrap = agreed(f, "tick_wrap", has.TickWrap, func(c record.Session) record.Opt[int64] { return c.Details().TickWrap })
	if !has.Tolerance.Set {
		all.Tolerance = f.leastTolerance()
	}
	if all != has {
		s = s.With(all)
	}
	return s, f.disputed
}

// agreed returns the server's value of a field or, if it has none, the one value that the clients give.
func agreed[T comparable](f *filling, field string, servers T, valueOf func(record.Session) T) T {
	var none T
	if servers != none {
		return servers
	}
	var given []T
	for _, client := range f.clients {
		if value := valueOf(client); value != none {
			given = append(given, value)
		}
	}
	if len(slices.Compact(slices.Clone(given))) <= 1 {
		return cmp.Or(given...)
	}
	for i, client := range f.clients {
		if valueOf(client) != none {
			f.disputed[i] = append(f.disputed[i], field)
		}
	}
	return none
}

func (f *filling) leastTolerance() (least record.Opt[float64]) {
	for _, client := range f.clients {
		if own := client.Details().Tolerance; own.Set && (!least.Set || own.Value < least.Value) {
			least = own
		}
	}
	for i, client := range f.clients {
		if own := client.Details().Tolerance; own.Set && own != least {
			f.disputed[i] = append(f.disputed[i], "tolerance")
		}
	}
	return least
}
