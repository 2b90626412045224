package emitters

import (
	"flag"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var wine = flag.Bool("wine", false, "also build the C driver with MinGW, and run it under Wine")

const wineEnv = "env WINEDEBUG=-all WINEPREFIX=OUT.wine "

// Building it also sets Wine up, which two programs cannot do at once.
var windows = driver{"windows.exe", sync.OnceValues(func() ([]string, error) {
	if _, err := compiled("windows.exe", wineEnv+"wine wineboot", "").build(); err != nil {
		return nil, err
	}
	return compiled("windows.exe", "x86_64-w64-mingw32-gcc -std=c99"+cFlags, wineEnv+"wine OUT").build()
})}

// onWine returns the driver for Windows, if it was asked for.
func onWine() []driver {
	if *wine {
		return []driver{windows}
	}
	return nil
}

// stopWine ends the server that Wine leaves running for a while.
func stopWine() {
	if *wine {
		_ = exec.Command("env", "WINEPREFIX="+filepath.Join(built, windows.name+".wine"), "wineserver", "-k").Run() // it may have gone
	}
}

func TestTheCHeaderWorksInAnEngineThatBansPrintf(t *testing.T) {
	const flags = " -Wall -Wextra -Werror testdata/banned.c -o OUT"
	forEach(t, []driver{
		compiled("renamed", "gcc -std=c99"+flags, "OUT"),
		compiled("poisoned", "g++ -x c++ -DPOISON"+flags, "OUT"),
	}, func(t *testing.T, d driver) {
		if diff := cmp.Diff([]string{
			`{"type":"session","version":1,"tick_rate":60,"bounds":[[0,-1e-09],[800,600]]}`,
			`{"type":"mark","t":0,"text":"\u001b"}`,
		}, lines(t, playMatch(t, d, ""))); diff != "" {
			t.Error(diff)
		}
	})
}
