package view_test

import (
	"fmt"
	"testing"
)

func TestTheGamesOwnEventsAreOnTheTimelineUnlessTheyAreAStream(t *testing.T) {
	text := session
	for i := range 1500 {
		now := float64(i) / 20
		text += fmt.Sprintf(`{"type":"stamina","t":%v}`+"\n"+`{"type":"input","t":%[1]v,"data":""}`+"\n", now)
		switch i {
		case 200:
			text += fmt.Sprintf(`{"type":"reload","t":%v,"client":1,"ammo":30}`+"\n", now)
		case 900:
			text += fmt.Sprintf(`{"type":"door","t":%v}`+"\n"+`{"type":"lift","t":%[1]v}`+"\n", now)
		}
	}
	look(t, []byte(text)).sees("reload ammo=30 (client 1)", "door, lift", "game's event", "no: stamina")

	// As many, but at a pace that a game's events can have.
	text = session
	for i := range 300 {
		text += fmt.Sprintf(`{"type":"kill","t":%d}`+"\n", i)
	}
	look(t, []byte(text)).sees("game's event")
}
