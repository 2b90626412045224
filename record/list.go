package record

import "github.com/hindsight/hindsight/record/internal/loosejson"

// List is IDs or names, as a JSON array. It is text so that the structs which hold one stay comparable.
type List string

// ListOf returns the list of some items. It is empty if there are none.
func ListOf(items ...ID) List {
	if len(items) == 0 {
		return ""
	}
	text := []byte{'['}
	for _, item := range items {
		text = item.appendJSON(comma(text))
	}
	return List(append(text, ']'))
}

// Items returns those of the list, or nil if it is not one.
func (l List) Items() []ID {
	v, _, err := loosejson.Scan([]byte(l))
	if err != nil {
		return nil
	}
	items, _ := parseIDs(v)
	return items
}

func parseIDs(v loosejson.Value) (ids []ID, err error) {
	if !v.IsArray() {
		return nil, mustBe("a list", v)
	}
	for item := range v.Items() {
		id, err := parseID(item)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}
