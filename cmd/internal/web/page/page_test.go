package page

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/cmd/internal/web/markup"
	"github.com/hindsight/hindsight/internal/viewmodel"
)

func TestEncodeKeepsEveryBitAndNothingThatHTMLActsOn(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for size := range 300 {
		data := make([]byte, size)
		for i := range data {
			data[i] = byte(rng.IntN(256) * rng.IntN(2))
		}
		text, back := Encode(data), make([]byte, size+1)
		var sevens []rune
		for _, c := range text {
			if c>>8 > 0 {
				sevens = append(sevens, rune(unsafeInHTML[c>>8-1]))
			}
			sevens = append(sevens, c)
		}
		for i, c := range sevens {
			for bit := range 7 {
				at := 7*i + bit
				back[at/8] |= byte(c>>(6-bit)&1) << (7 - at%8)
			}
		}
		if !bytes.Equal(back[:size], data) || 7*len(sevens)/8 != size || len(text) > len(sevens)+1 || strings.ContainsAny(text, "\x00\r<") {
			t.Fatalf("%x becomes %q", data, text)
		}
	}
}

func TestThePageHasEveryRegionAndItsScriptsCannotEndEarly(t *testing.T) {
	for id := range markup.Regions(&viewmodel.Page{}) {
		if !strings.Contains(skeleton, ` id="`+id+`"`) {
			t.Errorf("the page has no %s", id)
		}
	}
	script, worker, err := readScripts()
	if all := script + worker; err != nil || worker == "" || strings.Contains(all, "</") || strings.Contains(all, "<!--") {
		t.Error("a script is missing, or holds something that HTML acts on", err)
	}
}
