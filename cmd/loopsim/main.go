// Command loopsim runs controllers side by side against a simulated Postgres
// cluster, to make the timing bugs of Kubernetes operators visible.
package main

import (
	"os"
	"runtime"

	"github.com/loopsim/loopsim/cmd/internal/cli"
	_ "github.com/loopsim/loopsim/cmd/internal/hush" // before Starlark starts
)

// heapFloor spaces out the first garbage collections. Go starts them at a heap of 4 MB, which a
// lesson passes many times over. Nothing touches these pages, so they take no memory.
const heapFloor = 12 << 20

func main() {
	floor := make([]byte, heapFloor)
	status := cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	runtime.KeepAlive(floor)
	os.Exit(status)
}
