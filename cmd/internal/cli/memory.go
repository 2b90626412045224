package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// headroom is about how much garbage may pile up on top of a large heap.
const headroom = 16 << 20

// KeepHeapTight has Go collect garbage sooner as the heap grows, unless GOGC is set. A large heap here is
// mostly history and indexes, which stay, so to let it double as Go usually does would only waste memory.
func KeepHeapTight() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(10, min(100, 100*headroom/(live[0].Value.Uint64()+1)))))
	// The next collection finds this unused, and so calls again.
	runtime.AddCleanup(new([16]*byte), func(struct{}) { KeepHeapTight() }, struct{}{})
}
