package guard

import (
	"context"
	"reflect"
	"runtime"
	"strings"
	"time"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

// wrapErrorHandlers keeps a trial out of the handlers that utilruntime.HandleError has by default. One of them
// sleeps until a millisecond after the process's last error, which by a trial's clock may be decades away. The other
// would log the same error in each of a thousand trials.
func wrapErrorHandlers() {
	for i, handler := range utilruntime.ErrorHandlers {
		name := runtime.FuncForPC(reflect.ValueOf(handler).Pointer()).Name()
		if !strings.HasPrefix(name, "k8s.io/apimachinery/pkg/util/runtime.") {
			continue
		}
		utilruntime.ErrorHandlers[i] = func(ctx context.Context, err error, msg string, keysAndValues ...any) {
			if current() == nil {
				handler(ctx, err, msg, keysAndValues...)
			}
		}
	}
	utilruntime.ErrorHandlers = append(utilruntime.ErrorHandlers, func(_ context.Context, err error, msg string, keysAndValues ...any) {
		if g := current(); g != nil {
			g.handleError(utilruntime.ErrorToString(err, msg, keysAndValues...))
		}
	})
}

type handledError struct {
	at   time.Duration
	text string
}

// handleError keeps an error for the report. Like the real handler, it allows one error a millisecond.
func (g *Guard) handleError(text string) {
	now := time.Since(g.start)
	last := g.lastError.Swap(&handledError{now, text})
	if last != nil {
		time.Sleep(last.at + time.Millisecond - now)
	}
}

// LastError returns the last error that the trial gave to utilruntime.HandleError, and when. The text is "" if there was none.
func (g *Guard) LastError() (text string, at time.Duration) {
	if last := g.lastError.Load(); last != nil {
		return last.text, last.at
	}
	return "", 0
}
