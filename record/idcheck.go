package record

// idCheck notices IDs in a trace that are valid but almost surely a mistake,
// and that would make a diagnosis look absurd.
type idCheck struct {
	mixed, repeated tally

	isText map[spelling]bool
	listed map[rowName]bool
}

// rowName tells the rows of a list apart.
type rowName struct {
	id   ID
	part string
}

// spelling is an ID as it prints, among the IDs of one sort of thing.
type spelling struct{ of, text string }

// maxSpellings bounds the memory of the check. A game that mixes them does so from the start.
const maxSpellings = 1 << 12

func (c *idCheck) check(event Event, line int) {
	if c.isText == nil {
		c.isText, c.listed = map[spelling]bool{}, map[rowName]bool{}
	}
	see := func(of string, id ID) {
		key := spelling{of, id.String()}
		if wasText, seen := c.isText[key]; seen && wasText != id.IsText() && !id.IsZero() {
			c.mixed.add(line)
		} else if !seen && !id.IsZero() && len(c.isText) < maxSpellings && len(key.text) <= 20 {
			c.isText[key] = id.IsText()
		}
	}
	var entities []Entity
	switch e := event.(type) {
	case Tick:
		entities = e.Entities
	case Frame:
		entities = e.Entities
		see("client", e.Client)
	case Shot:
		see("client", e.Client)
		see("shot", e.Shot)
		see("entity", e.Shooter)
	case Verdict:
		entities = e.Rewound
		see("client", e.Client)
		see("shot", e.Shot)
		see("entity", e.Target)
	}
	clear(c.listed)
	for i := range entities {
		name := rowName{entities[i].ID, entities[i].Part()}
		if name.part == "" {
			see("entity", name.id)
		}
		if c.listed[name] {
			c.repeated.add(line)
		}
		c.listed[name] = true
	}
}
