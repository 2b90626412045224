// Package pairing decides which verdicts and impacts belong to which shot. It is the only place
// with that rule, so diagnosis, check, clips and replay tests all pair a recording alike.
//
// A client, a shot number and a pellet are not enough to tell. Games reuse their numbers, judge a
// resent shot twice, and write a verdict before its shot. So a Ledger also goes by when the events
// were written, and by the ticks that they claim.
//
// A Ledger holds an Entry for each recent shot. The caller keeps what it needs of that shot in the
// entry's Data, and calls Expire now and then, so that memory does not grow with the recording.
package pairing
