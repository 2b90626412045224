package record_test

import (
	"reflect"
	"testing"

	"github.com/hindsight/hindsight/record"
)

func TestSettingsAreWrittenBesideTheOtherFields(t *testing.T) {
	settings := []record.Setting{
		{Name: "delay", Value: []byte("100"), Causes: []string{"buffer"}, Note: "it is short", Client: record.Int(7)},
		{Name: "fields", Value: []byte(`["x"]`), Client: record.Text("7")},
		{Name: "mode", Value: []byte("null")},
	}
	session, err := record.Session{Extra: `{"netcode_settings":[],"map":"docks"}`}.WithSettings(settings)
	if got, ok := session.Settings(); err != nil || !ok || !reflect.DeepEqual(got, settings) || session.Extra.Get("map") != "docks" {
		t.Errorf("got %+v from %s (%v)", got, session.Extra, err)
	}
}

func TestSettingsOfAnotherFormAreTheGamesOwn(t *testing.T) {
	for _, value := range []string{
		`{"delay":100}`, `7`, `["delay"]`, `[{"name":"delay"}]`, `[{"value":1}]`,
		`[{"name":"delay","value":1,"causes":"buffer"}]`, `[{"name":"delay","value":1,"client":[]}]`,
	} {
		if got, ok := (record.Session{Extra: record.Extra(`{"netcode_settings":` + value + `}`)}).Settings(); ok || got != nil {
			t.Errorf("%s gives %+v", value, got)
		}
	}
}
