//go:build js && wasm

package main

import (
	"errors"
	"syscall/js"
	"time"
)

// await blocks a goroutine until a promise is settled. The browser goes on meanwhile.
func await(promise js.Value) (result js.Value, err error) {
	settled := make(chan struct{})
	kept := js.FuncOf(func(_ js.Value, args []js.Value) any {
		result = args[0]
		close(settled)
		return nil
	})
	broken := js.FuncOf(func(_ js.Value, args []js.Value) any {
		err = errors.New(page.Call("messageOf", args[0]).String())
		close(settled)
		return nil
	})
	defer kept.Release()
	defer broken.Release()
	promise.Call("then", kept, broken)
	<-settled
	return result, err
}

var (
	breaths    int
	lastBreath time.Time
)

// breathe gives the browser's only thread back to it now and then, so that it draws and takes input during long work.
func breathe() {
	const stint = 8 * time.Millisecond
	breaths++
	if breaths%32 == 0 && time.Since(lastBreath) > stint {
		_, _ = await(page.Call("idle")) // it never fails
		lastBreath = time.Now()
	}
}

func toJS(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

func fromJS(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}
