//go:build !js

package notes

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// lockWait is how long a save waits for its turn. After that it fails, and the viewer tries again.
const lockWait = time.Minute

// LockName returns the name of the empty file, beside a recording, that is locked during a save.
// It is never removed: a viewer that had it open would then lock one file while the next viewer locked another.
func LockName(recording string) string { return "." + recording + ".notes.lock" }

// lock keeps two viewers from saving at once. The operating system holds the lock, and lets go of it if the viewer is killed.
func lock(path string) (unlock func(), err error) {
	name := filepath.Join(filepath.Dir(path), LockName(filepath.Base(path)))
	held := flock.New(name, flock.SetPermissions(0o666))
	ctx, stop := context.WithTimeout(context.Background(), lockWait)
	defer stop()
	if _, err := held.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot write %s, for lack of its lock: %w", path+ending, err)
	}
	return func() { _ = held.Unlock() }, nil // at worst it is held until the program ends
}
