// Command build-engine compiles the WebAssembly engine that `loopsim site --live` needs. Run it in a clone:
//
//	go run ./cmd/build-engine [FOLDER]
//
// The folder is loopsim-engine by default.
package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/enginefiles"
)

func main() {
	folder := enginefiles.Folder
	if len(os.Args) > 1 {
		folder = os.Args[1]
	}
	if len(os.Args) > 2 || strings.HasPrefix(folder, "-") {
		fmt.Fprintln(os.Stderr, "usage:", enginefiles.BuildCommand, "[FOLDER]")
		os.Exit(2)
	}
	if err := enginefiles.Build(context.Background(), folder); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
	fmt.Printf("Wrote the engine in %s.\n", folder)
}
