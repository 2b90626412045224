package record

import (
	"encoding/json"

	"github.com/hindsight/hindsight/record/internal/loosejson"
)

// settingsKey is the session's field. Many games, the bundled ones among them, have a "settings" of their own.
const settingsKey = "netcode_settings"

// Setting is an option of a game or of its netcode library, tied to the findings that it can cause.
// Hindsight names it in the advice for those. It never changes a diagnosis.
type Setting struct {
	Name string `json:"name"`
	// Value is any JSON value.
	Value json.RawMessage `json:"value"`
	// Causes names the findings, each as "kind" or "kind/detail".
	Causes []string `json:"causes,omitempty"`
	// Note completes the sentence "Name is Value, and …".
	Note string `json:"note,omitempty"`
	// Client is the one client that it holds for, or zero if it holds for all.
	Client ID `json:"client,omitzero"`
}

// Settings reads the session's "netcode_settings". It reports false if that has another form, and so is the game's own.
func (e Session) Settings() ([]Setting, bool) {
	text := e.Extra.Get(settingsKey)
	if text == "" {
		return nil, true
	}
	var written []struct {
		Setting
		Client json.RawMessage `json:"client"`
	}
	if json.Unmarshal([]byte(text), &written) != nil {
		return nil, false
	}
	var settings []Setting
	for _, w := range written {
		if w.Name == "" || w.Value == nil {
			return nil, false
		}
		if w.Client != nil && string(w.Client) != "null" {
			client, err := parseID(loosejson.Value(w.Client))
			if err != nil {
				return nil, false
			}
			w.Setting.Client = client
		}
		settings = append(settings, w.Setting)
	}
	return settings, true
}

// WithSettings returns a copy of the session with these in place of its "netcode_settings". It fails if a Value is not JSON.
func (e Session) WithSettings(settings []Setting) (Session, error) {
	field, err := json.Marshal(map[string][]Setting{settingsKey: settings})
	if err != nil {
		return e, err
	}
	if rest := e.Extra.withoutKey(settingsKey); rest != "" {
		field = append(rest.appendFields(field[:len(field)-1]), '}')
	}
	e.Extra = Extra(field)
	return e, nil
}
