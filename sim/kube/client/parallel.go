package client

import "github.com/loopsim/loopsim/sim"

// Together runs n pieces of work concurrently, as goroutines would, and returns
// their errors when all have ended. A crash kills all of them.
func (ctx *Context) Together(n int, work func(ctx *Context, i int) error) []error {
	errs := make([]error, n)
	if n == 1 {
		errs[0] = work(ctx, 0)
		return errs
	}
	workers, running := make([]*sim.Process, n), n
	defer func() {
		for _, worker := range workers {
			worker.Kill()
		}
	}()
	for i := range workers {
		workers[i] = ctx.conn.Server.Kernel.Go(func(p *sim.Process) {
			own := *ctx
			own.process, own.listed = p, nil
			errs[i] = work(&own, i)
			running--
			if running == 0 {
				ctx.process.Wake()
			}
		})
	}
	for running > 0 {
		ctx.process.Park()
	}
	return errs
}
