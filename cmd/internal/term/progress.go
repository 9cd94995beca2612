package term

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// ShowProgress draws a progress bar on one line of a terminal until stop is called, and
// then erases it. It polls done for the count. It draws nothing if w is not a terminal,
// or if the work ends before anyone could read the bar.
func ShowProgress(w io.Writer, label string, total int, done func() int64) (stop func()) {
	return showBar(w, total, func() (string, int64) { return label, done() }, progressbar.OptionShowCount())
}

// ShowPercent is like ShowProgress, for a count that would mean nothing to the reader.
func ShowPercent(w io.Writer, label string, total int, done func() int64) (stop func()) {
	return showBar(w, total, func() (string, int64) { return label, done() })
}

// ShowBudget is like ShowProgress, for work that ends when its time budget is spent or, if total
// is above zero, when the count reaches total.
func ShowBudget(w io.Writer, label string, budget time.Duration, total int, done func() int64) (stop func()) {
	const whole = 1000
	began := time.Now()
	return showBar(w, whole, func() (string, int64) {
		n, share := done(), int64(whole*min(time.Since(began).Seconds()/budget.Seconds(), 1))
		if total > 0 {
			share = max(share, whole*n/int64(total))
		}
		return fmt.Sprintf("%s, %d so far", label, n), share
	})
}

func showBar(w io.Writer, total int, poll func() (label string, done int64), options ...progressbar.Option) (stop func()) {
	const firstDelay, interval = 250 * time.Millisecond, 100 * time.Millisecond
	f, _ := w.(*os.File)
	if !IsTerminal(f) {
		return func() {}
	}
	bar := newBar(total, terminalWidth(f), options...)
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		erase := ""
		for wait := firstDelay; ; wait = interval {
			select {
			case <-stopping:
				_, _ = f.WriteString(erase) // a bar that cannot be drawn must not fail the command
				return
			case <-time.After(wait):
				label, done := poll()
				erase = "\r\x1b[K"
				_, _ = f.WriteString("\r" + barLine(bar, label, done, terminalWidth(f)) + "\x1b[K")
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

func terminalWidth(f *os.File) int {
	width, _, err := term.GetSize(int(f.Fd()))
	if err != nil || width == 0 {
		return Columns
	}
	return min(width, Columns)
}

// newBar returns a bar whose clock has started. It prints nothing itself, because it would not cut its line to the terminal's width.
func newBar(total, width int, options ...progressbar.Option) *progressbar.ProgressBar {
	return progressbar.NewOptions(total, append(options,
		progressbar.OptionSetWriter(io.Discard),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionSetWidth(max(width/4, 1)),
		progressbar.OptionSetTheme(progressbar.Theme{Saucer: "█", SaucerPadding: "░"}),
	)...)
}

// barLine updates the bar and returns its line. The line stays shorter than the width, even
// with the ^C that a terminal echoes, because a line that wrapped could not be redrawn.
func barLine(bar *progressbar.ProgressBar, label string, done int64, width int) string {
	_ = bar.Set64(done) // it fails only for a count outside the total, which is then not shown
	bar.Describe(label)
	line, _ := Cut(strings.TrimSpace(bar.String()), width-len("^C "))
	return line
}
