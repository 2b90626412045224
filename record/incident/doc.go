// Package incident is what all kinds of diagnosis have in common.
//
// An [Incident] is one thing that happened to one client and has a cause: a shot, or a correction.
// Lists, filters, clips, reports, gates, exports and the viewer's selection work on incidents, so
// they serve a new [Kind] without knowing it. Package explain finds the incidents of a recording.
//
// What only one kind has, such as the rays of a shot, is in [Incident.Facts]:
//
//	if shot, ok := in.Facts.(*explain.Shot); ok {
//		fmt.Println(shot.Seen.Margin)
//	}
package incident
