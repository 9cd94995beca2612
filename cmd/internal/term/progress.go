package term

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
)

// ShowProgress keeps a bar on one line of a terminal until stop is called, and
// then wipes it. It asks done for the count. It draws nothing on any other
// writer, nor for work that is over before anyone could read it.
func ShowProgress(w io.Writer, doing string, total int, done func() int64) (stop func()) {
	return showBar(w, func(took time.Duration, width int) string {
		return progressLine(doing, int(done()), total, took, width)
	})
}

// ShowPercent is like ShowProgress, for a count that would mean nothing to the reader.
func ShowPercent(w io.Writer, doing string, total int, done func() int64) (stop func()) {
	return showBar(w, func(took time.Duration, width int) string {
		n := int(done())
		return barLine(doing, fmt.Sprintf("%d%%", 100*n/total), n, total, took, width)
	})
}

// ShowBudget is like ShowProgress, for work that ends when its time is up or, if total
// is above zero, when it is done.
func ShowBudget(w io.Writer, doing string, budget time.Duration, total int, done func() int64) (stop func()) {
	const whole = 1000
	return showBar(w, func(took time.Duration, width int) string {
		n, share := done(), int(whole*min(took.Seconds()/budget.Seconds(), 1))
		if total > 0 {
			share = max(share, int(whole*n/int64(total)))
		}
		return barLine(doing, fmt.Sprint(n, " so far"), share, whole, took, width)
	})
}

func showBar(w io.Writer, line func(took time.Duration, width int) string) (stop func()) {
	const first, every = 250 * time.Millisecond, 100 * time.Millisecond
	f, _ := w.(*os.File)
	if !IsTerminal(f) {
		return func() {}
	}
	began, stopping, stopped := time.Now(), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		wipe := ""
		for wait := first; ; wait = every {
			select {
			case <-stopping:
				_, _ = f.WriteString(wipe) // a bar that cannot be drawn is no loss
				return
			case <-time.After(wait):
				width, _, err := term.GetSize(int(f.Fd()))
				if err != nil || width == 0 {
					width = Columns
				}
				wipe = "\r\x1b[K"
				_, _ = f.WriteString("\r" + line(time.Since(began), min(width, Columns)) + "\x1b[K")
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

func progressLine(doing string, done, total int, took time.Duration, width int) string {
	return barLine(doing, fmt.Sprintf("%d of %d", done, total), done, total, took, width)
}

// barLine stays short of the width, even with the ^C that a terminal
// echoes: a line that wrapped could not be drawn over.
func barLine(doing, count string, done, total int, took time.Duration, width int) string {
	const longest = 30
	length := min(longest, width/3)
	filled := length * done / total
	line := fmt.Sprintf("%s %s%s %s", doing, strings.Repeat("█", filled), strings.Repeat("░", length-filled), count)
	if done > 0 && took >= time.Second {
		left := time.Duration(float64(took) * float64(total-done) / float64(done))
		line += ", " + (left + time.Second).Truncate(time.Second).String() + " left"
	}
	line, _ = Cut(line, width-len("^C "))
	return line
}
