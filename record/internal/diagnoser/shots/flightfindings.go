package shots

import (
	"fmt"
	"math"
)

// flightFault is how a pattern looks at a projectile. Flights are compared whole, so it needs no target.
type flightFault struct {
	shows    func(*Flights) bool
	amount   func(*Flights) float64
	describe func(typical *Shot) string
}

var (
	otherLaunch = flightFault{
		shows:  func(f *Flights) bool { return f.otherLaunch && f.visiblyApart },
		amount: func(f *Flights) float64 { return f.apart },
		describe: func(*Shot) string {
			return "the server launched the projectile from another place or in another direction"
		},
	}
	otherPath = flightFault{
		shows:  func(f *Flights) bool { return f.otherPath() && (f.visiblyApart || f.otherSpeed) },
		amount: func(f *Flights) float64 { return f.apart },
		describe: func(s *Shot) string {
			return "the projectile takes another path (typically " + s.pathDifference() + ")"
		},
	}
	otherTiming = flightFault{
		shows:  func(f *Flights) bool { return f.late && !f.otherSpeed },
		amount: func(f *Flights) float64 { return math.Abs(f.Lag.Value) },
		describe: func(s *Shot) string {
			lag := s.Flights.Lag.Value
			return fmt.Sprintf("the server's projectile meets the targets typically %s %s the client's", s.span(lag), laterOrEarlier(lag))
		},
	}
	otherBlast = flightFault{
		shows:  (*Flights).otherBlast,
		amount: func(f *Flights) float64 { return math.Abs(f.SeenBlast - f.TestedBlast) },
		describe: func(s *Shot) string {
			if !s.Flights.otherBlast() {
				return "the same burst hurts others on the server than on screen"
			}
			return "the " + s.blastDifference()
		},
	}
)

// faultOf returns how the pattern looks at a shot if that is a projectile, or nil.
func (p *pattern) faultOf(s *Shot) *flightFault {
	if s.Flights == nil {
		return nil
	}
	return p.flights
}
