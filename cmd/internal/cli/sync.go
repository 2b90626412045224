package cli

import (
	"cmp"
	"errors"
	"os"
	"runtime"
	"syscall"
)

// syncer is the part of an *os.File that synced needs.
type syncer interface {
	Write([]byte) (int, error)
	Sync() error
	Close() error
}

// synced is a file whose bytes are on the disk once it is closed. Otherwise a power cut could leave its name with nothing behind it.
type synced struct{ syncer }

func (s synced) Close() error {
	err := s.Sync()
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) { // not every file system can sync
		err = nil
	}
	return cmp.Or(err, s.syncer.Close())
}

// SyncFolder makes the names that were added to a folder, or removed from it, outlast a power cut.
// On Windows it does nothing, since a folder is opened only for reading there, and so cannot be synced.
func SyncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(path)
	if err == nil {
		err = synced{folder}.Close()
	}
	if err != nil {
		return cannotWrite(path, err)
	}
	return nil
}
