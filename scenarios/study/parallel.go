package study

import (
	"runtime"

	"golang.org/x/sync/errgroup"
)

// inParallel does n jobs on all cores.
func inParallel(n int, job func(i int)) {
	var jobs errgroup.Group
	jobs.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		jobs.Go(func() error { job(i); return nil })
	}
	_ = jobs.Wait() // none fails
}
