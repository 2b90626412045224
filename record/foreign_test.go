package record_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/record"
)

// errorOf returns what stops the reading of a file, or nil.
func errorOf(file string) error {
	r, err := record.NewReader(strings.NewReader(file), "file")
	if err != nil {
		return err
	}
	for range r.Events() {
	}
	return r.Err()
}

func TestAFileOfAnotherKindIsNotCalledCutShort(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\n"
	foreign := []string{png + "{\n", png + "{\"\n", png + "[{\xff\n", "int main()\n{\n\treturn 0;\n"}
	for seed := range byte(20) {
		noise := make([]byte, 1<<17)
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(noise) // it never fails
		foreign = append(foreign, png+string(noise))
	}
	for _, file := range foreign {
		if err := errorOf(file); !errors.Is(err, record.ErrForeign) {
			t.Errorf("%.20q: got %v", file, err)
		}
	}
	for _, file := range []string{`{`, `{"ty`, `[{`, "Engine 4.2\n" + `{"type":"sess`, "Engine 4.2\n" + `[{"version":1,"tick_r`} {
		if err := errorOf(file); !strings.Contains(fmt.Sprint(err), "cut short") {
			t.Errorf("%q: got %v", file, err)
		}
	}
}

func TestADamagedZipSaysSo(t *testing.T) {
	var zipped bytes.Buffer
	w := zip.NewWriter(&zipped)
	if err := errors.Join(w.AddFS(os.DirFS("../cmd/e2e/testdata/released")), w.Close()); err != nil {
		t.Fatal(err)
	}
	whole := zipped.String()
	if err := errorOf(whole); err != nil {
		t.Fatal(err)
	}
	for _, size := range []int{4, 100, len(whole) / 2, len(whole) - 1} {
		if err := errorOf(whole[:size]); !strings.Contains(fmt.Sprint(err), "the zip is cut short") {
			t.Errorf("of %d bytes: got %v", size, err)
		}
	}
	headless := whole[:4] + strings.ReplaceAll(whole[4:], "PK\x03\x04", "\x00\x00\x00\x00")
	if err := errorOf(headless); !strings.Contains(fmt.Sprint(err), "may be damaged") {
		t.Errorf("got %v", err)
	}
}

func TestATimePastTheLimitNamesTheLimit(t *testing.T) {
	const limit = "between -9.2e9 and 9.2e9"
	for time, want := range map[string]string{
		"9.2e9": "<nil>", "-9.2e9": "<nil>", "NaN": "a number of seconds, not NaN", `"noon"`: "a number of seconds, not",
		"63900000000": limit, "1.767e+12": limit, "-1767000000000": limit, "1e30": limit, "1e999": limit, `"1.7e12"`: limit,
	} {
		err := errorOf(`{"type":"session","version":1,"tick_rate":60}` + "\n" + `{"type":"tick","t":` + time + `,"tick":1,"entities":[]}`)
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", time, err, want)
		}
	}
}
