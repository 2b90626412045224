package rollback

import (
	"fmt"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/internal/words"
)

// name makes a field's path safe to print.
func name(field string) string { return words.Cut(field, 80) }

// value makes a piece of JSON safe to print.
func value(json string) string {
	if json == "" {
		return "missing"
	}
	return words.Short(json)
}

func peerName(id record.ID) string { return "peer " + words.Short(id.String()) }

// some lists the first few fields, and counts the rest.
func some(fields []string, most int) string {
	var names []string
	for _, field := range fields[:min(most, len(fields))] {
		names = append(names, name(field))
	}
	if len(fields) > most {
		names = append(names, fmt.Sprintf("%d more", len(fields)-most))
	}
	return words.List(names)
}
