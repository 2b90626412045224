package emitters

import (
	"testing"
	"testing/fstest"
)

func TestTheReleasedPathHasEveryEmitter(t *testing.T) {
	if err := fstest.TestFS(Files, "hindsight.h", "Hindsight.cs", "hindsight.gd", "hindsight.mjs", "hindsight.py"); err != nil {
		t.Error(err)
	}
}
