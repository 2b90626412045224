package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestAHeldFileIsExplainedOnWindows(t *testing.T) {
	held := fmt.Errorf("game.log: %w", &fs.PathError{Op: "open", Err: sharingViolation})
	if got := explained(held, "windows").Error(); !strings.Contains(got, "another program holds the file") {
		t.Error(got)
	}
	if got := explained(held, "linux").Error(); got != held.Error() { // there the number is a broken pipe
		t.Error(got)
	}
}

func TestGlob(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a.hsr", "b.hsr", "c.txt", "[d].zip"} {
		if err := os.WriteFile(name, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got := Glob([]string{"*.hsr", "[d].zip", "*.none", "-"})
	if want := []string{"a.hsr", "b.hsr", "[d].zip", "*.none", "-"}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestALiveFileReplacesTheOldOneOnlyIfItEndsWell(t *testing.T) {
	for name, c := range map[string]struct {
		end  func(*LiveFile) error
		want string
	}{
		"well":      {func(f *LiveFile) error { return f.Finish(true) }, "a.hsr=new"},
		"badly":     {func(f *LiveFile) error { return f.Finish(false) }, "a-new.hsr=new a.hsr=old"},
		"discarded": {(*LiveFile).Discard, "a.hsr=old"},
		"killed":    {(*LiveFile).Close, "a.hsr=new a.hsr.old=old"},
	} {
		t.Chdir(t.TempDir())
		if err := os.WriteFile("a.hsr", []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
		f, err := Create("a.hsr", true)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := f.Write([]byte("new")); err != nil || c.end(f) != nil {
			t.Fatalf("%s: cannot write or end it (%v)", name, err)
		}
		var got []string
		names, _ := filepath.Glob("*")
		for _, file := range names {
			text, _ := os.ReadFile(file)
			got = append(got, file+"="+string(text))
			if info, _ := os.Stat(file); info.Mode().Perm() != 0o600 {
				t.Errorf("%s: %s has the mode %v", name, file, info.Mode())
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}

func TestAnInputIsGuardedUnderAnyNameUntilItIsDeleted(t *testing.T) {
	input, other := filepath.Join(t.TempDir(), "input"), filepath.Join(t.TempDir(), "other")
	if err := errors.Join(os.WriteFile(input, nil, 0o600), os.Link(input, other)); err != nil {
		t.Fatal(err)
	}
	file, err := Open(input)
	if err != nil || file.Close() != nil {
		t.Fatal(err)
	}
	if err := checkNotInput(other); !errors.Is(err, errIsInput) {
		t.Errorf("a link to the input gave %v", err)
	}
	if err := os.Remove(input); err != nil {
		t.Fatal(err)
	}
	if err := checkNotInput(other); err != nil {
		t.Errorf("a file with the identity of a deleted input gave %v", err)
	}
}

func TestOnWindowsNoDeviceIsTakenForStdout(t *testing.T) {
	device, err := os.Stat(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	file, err := os.Stat("cli_test.go")
	if err != nil {
		t.Fatal(err)
	}
	if hasIdentity(device, "windows") || !hasIdentity(file, "windows") || !hasIdentity(device, "linux") {
		t.Error("only the devices of Windows lack an identity")
	}
}

func TestAFolderIsNoInput(t *testing.T) {
	if _, err := Open(t.TempDir()); !errors.Is(err, errIsFolder) {
		t.Errorf("got %v", err)
	}
}

// fullDisk is a file that takes bytes, and finds out only when synced that they do not fit.
type fullDisk struct {
	strings.Builder
	closed bool
}

func (f *fullDisk) Sync() error { return fmt.Errorf("no room for %q", f.String()) }

func (f *fullDisk) Close() error {
	f.closed = true
	return nil
}

func TestAFailedSyncIsAFailedWrite(t *testing.T) {
	file := new(fullDisk)
	err := fill(synced{file}, "a.hsr", func(w io.Writer) error {
		_, err := io.WriteString(w, "all")
		return err
	})
	if fmt.Sprint(err) != `cannot write a.hsr: no room for "all"` || !file.closed {
		t.Errorf("got %v, and closed is %t", err, file.closed)
	}
}
