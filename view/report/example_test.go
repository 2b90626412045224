package report_test

import (
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/hindsight/hindsight/record"
	"github.com/hindsight/hindsight/record/explain"
	"github.com/hindsight/hindsight/view/report"
)

func ExampleWriteIncident() {
	r, err := record.Open("../../recordings/rubber-band.hsr")
	if err != nil {
		log.Fatal(err)
	}
	corrections, err := explain.Corrections(r)
	if err != nil {
		log.Fatal(err)
	}
	// Without Pack, it writes a zip.
	opts := report.Options{Pack: func(out io.Writer, c *report.Contents) error {
		_, err := fmt.Fprintln(out, c.Title)
		return err
	}}
	if err := report.WriteIncident(os.Stdout, r, corrections[0].Incident(), opts); err != nil {
		log.Fatal(err)
	}
	_ = r.Close() // only read
	// Output: A correction, whose cause may be movement
}

func ExampleClipOf() {
	clip := report.ClipOf(&explain.Shot{Client: record.Int(3), ID: record.Int(12), Fired: record.Some(5 * time.Second)})
	fmt.Println(clip.Shot, clip.From, clip.To)
	// Output: 12 4s 6s
}

func ExampleAroundCorrection() {
	fmt.Println(report.AroundCorrection(&explain.Correction{Correction: record.Correction{T: 5 * time.Second}}))
	// Output: 4.4s 5.3s
}
