package emitters_test

import (
	"fmt"
	"log"

	"github.com/hindsight/hindsight/record/emitters"
)

// A build script can take the emitter for its game from here, in place of running replay.
func Example() {
	files, err := emitters.Files.ReadDir(".")
	if err != nil {
		log.Fatal(err)
	}
	for _, file := range files {
		fmt.Println(file.Name())
	}
	// Output:
	// Hindsight.cs
	// hindsight.gd
	// hindsight.h
	// hindsight.mjs
	// hindsight.py
}
