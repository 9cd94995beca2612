// Command loopsim runs controllers side by side against a simulated Postgres
// cluster, to make the timing bugs of Kubernetes operators visible.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/loopsim/loopsim/cmd/internal/cli"
	_ "github.com/loopsim/loopsim/cmd/internal/hush" // before Starlark starts
)

func main() {
	postponeCollection()
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// heapFloor spaces out the garbage collections of a small heap. Nothing touches its pages, so they take no memory.
var heapFloor []byte

// postponeCollection moves the first garbage collection from a heap of 4 MB, which a lesson passes many times over, to
// 32 MB. The floor is allocated only after that collection, because allocating it would start one.
func postponeCollection() {
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new([64]byte), func(percent int) {
		heapFloor = make([]byte, 16<<20)
		runtime.KeepAlive(heapFloor)
		debug.SetGCPercent(percent)
	}, usual)
}
