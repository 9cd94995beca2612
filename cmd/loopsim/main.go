// Command loopsim runs controllers side by side against a simulated Postgres
// cluster, to make the timing bugs of Kubernetes operators visible.
package main

import (
	"os"

	"github.com/loopsim/loopsim/cmd/internal/cli"
	_ "github.com/loopsim/loopsim/cmd/internal/hush" // before Starlark starts
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
