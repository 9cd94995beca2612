//go:build js && wasm

// Command wasm is the engine of a live site. It runs in a worker, whose script is plots/internal/player/worker.js.
package main

import (
	"context"
	"runtime/debug"
	"syscall/js"

	"github.com/loopsim/loopsim/cmd/internal/engine"
	"github.com/loopsim/loopsim/sim/record"
)

func main() {
	// There is one thread, so a collection delays the run. Collect rarely until the heap is large.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(2 * record.Budget)
	e := engine.New()
	js.Global().Set("loopsimEngine", js.FuncOf(func(_ js.Value, args []js.Value) any {
		return string(e.Handle(context.Background(), []byte(args[0].String())))
	}))
	select {}
}
