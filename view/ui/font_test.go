package ui

import (
	"strings"
	"testing"
)

func TestWrapKeepsANumberWithItsUnit(t *testing.T) {
	font := Font{Size: 12}
	for text, want := range map[string]string{
		"missed by 0.14 m. The":  "missed by|0.14 m. The",
		"missed by 0.14 of them": "missed by 0.14|of them",
	} {
		if got := strings.Join(font.Wrap(text, font.Width("missed by 0.14")+1), "|"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
