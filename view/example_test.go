package view_test

import (
	"fmt"
	"log"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view"
	"github.com/hindsight/hindsight/view/ui"
)

func ExampleViewer() {
	r, err := record.Open("../recordings/rubber-band.hsr")
	if err != nil {
		log.Fatal(err)
	}
	v, err := view.Load("rubber-band.hsr", r)
	if err != nil {
		log.Fatal(err)
	}
	v.SelectIncident(v.Incidents(explain.CorrectionKind)[0])

	// A host shows the draw list, sends input, and carries out the effects.
	list := v.Draw(ui.Pt(1280, 720))
	effects := v.Handle(ui.Event{Action: ui.Type, Key: "b"})
	fmt.Println(len(list.Ops) > 0, effects[0].(view.WriteReport).Incident.Cause)
	_ = r.Close() // only read
	// Output: true movement
}

func ExamplePlace() {
	var p view.Place
	p.Pick(explain.ShotKind.Name, "12")
	fmt.Println(p.Shot)
	fmt.Println(p.Picked())
	// Output:
	// 12
	// shot 12
}

func ExampleLive() {
	screen := view.NewLive(record.Session{TickRate: 60})
	screen.Show(record.Int(1))
	screen.Add(record.Frame{Client: record.Int(1), Entities: []record.Entity{{ID: record.Int(7), Radius: 10}}})
	for _, op := range screen.Draw(ui.Pt(960, 600), view.HUD{Message: "Ready"}).Ops {
		if op.Kind == ui.Text {
			fmt.Println(op.Text)
		}
	}
	// Output:
	// you
	// drawn
	// Ready
}
