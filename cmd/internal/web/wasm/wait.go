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
		err = errors.New(args[0].Get("message").String())
		close(settled)
		return nil
	})
	defer kept.Release()
	defer broken.Release()
	promise.Call("then", kept, broken)
	<-settled
	return result, err
}

var lastBreath time.Time

// breathe gives the worker's only thread back to it now and then, so that the viewer draws and takes input during long work.
func breathe() {
	const stint = 8 * time.Millisecond
	if time.Since(lastBreath) > stint {
		_, _ = await(js.Global().Call("idle")) // it never fails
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
