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
				_, _ = f.WriteString("\r" + progressLine(doing, int(done()), total, time.Since(began), min(width, Columns)) + "\x1b[K")
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

// progressLine stays short of the width, even with the ^C that a terminal
// echoes: a line that wrapped could not be drawn over.
func progressLine(doing string, done, total int, took time.Duration, width int) string {
	const longest = 30
	length := min(longest, width/3)
	filled := length * done / total
	line := fmt.Sprintf("%s %s%s %d of %d", doing, strings.Repeat("█", filled), strings.Repeat("░", length-filled), done, total)
	if done > 0 && took >= time.Second {
		left := time.Duration(float64(took) * float64(total-done) / float64(done))
		line += ", " + (left + time.Second).Truncate(time.Second).String() + " left"
	}
	line, _ = Cut(line, width-len("^C "))
	return line
}
