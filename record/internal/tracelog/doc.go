// Package tracelog recovers the events of a trace from the text that a game really printed. The format
// asks for one JSON object a line, but an engine's log adds prefixes and lines of its own, wraps an event
// in a logger's record, indents it over several lines, or cuts it short.
//
// The text passes through three stages:
//
//   - [PlainText] undoes compression and UTF-16.
//   - A lineReader cuts the text into lines. It takes off what Docker and Kubernetes add, and joins
//     an object that is spread over several lines.
//   - A [Scanner] finds the objects in each line and offers them to a [Parser]. If the parser refuses one,
//     or takes it for the game's own, the object's keys decide whether it is an event or the log's noise.
//
// The package knows the names of the events, from [NewNames], and nothing of their Go types.
//
// Nothing is mended or lost silently. An [Account] counts the lines with each of the [Oddities], and those
// whose event is lost. A cut line costs that one event and no other.
//
// Every rule here is a guess about what a log meant. Taking noise for a bad event stops an import, and taking
// a bad event for noise hides its loss. So prefer mending the game's output to adding another guess.
package tracelog
