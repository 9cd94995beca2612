package gate

import (
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
)

// Goroutine is one goroutine of a traceback.
type Goroutine struct {
	// State is as the runtime prints it, such as "IO wait".
	State  string
	Frames []Frame

	bubble string
}

// Frame is a call on a stack, or the go statement that began it.
type Frame struct{ Function, Place string }

var (
	bubbleLabel = regexp.MustCompile(`synctest bubble \d+`)
	arguments   = regexp.MustCompile(`\([^()]*\)$| in goroutine \d+$`)
)

// Caller returns the goroutine that calls it. In a deferred function, that has the place of a panic.
func Caller() Goroutine { return parse(string(debug.Stack())) }

// AllGoroutines returns every goroutine of the process.
func AllGoroutines() (all []Goroutine) {
	dump := make([]byte, 1<<20)
	n := runtime.Stack(dump, true)
	for ; n == len(dump); n = runtime.Stack(dump, true) {
		dump = make([]byte, 2*len(dump))
	}
	for text := range strings.SplitSeq(string(dump[:n]), "\n\n") {
		all = append(all, parse(text))
	}
	return all
}

func parse(text string) Goroutine {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	_, state, _ := strings.Cut(strings.TrimSuffix(lines[0], "]:"), "[")
	g := Goroutine{bubble: bubbleLabel.FindString(state)}
	g.State, _, _ = strings.Cut(state, ",")
	for i := 2; i < len(lines); i++ {
		if place, is := strings.CutPrefix(lines[i], "\t"); is {
			place, _, _ = strings.Cut(place, " +0x")
			g.Frames = append(g.Frames, Frame{arguments.ReplaceAllString(lines[i-1], ""), place})
		}
	}
	return g
}

func (g Goroutine) durable() bool {
	return strings.Contains(g.State, "durable") || g.State == "coroutine"
}

// UserFrames returns the frames that a user can act on: the innermost, and those of their own code.
func (g Goroutine) UserFrames() []Frame {
	const most = 6
	own := slices.DeleteFunc(slices.Clone(g.Frames), Frame.library)
	if len(own) == 0 {
		own = g.Frames
	}
	return own[:min(len(own), most)]
}

// library reports whether a frame is Go's, Kubernetes' or simtest's.
func (f Frame) library() bool {
	name := strings.TrimPrefix(f.Function, "created by ")
	first, _, nested := strings.Cut(name, "/")
	if !nested {
		first, _, _ = strings.Cut(name, ".")
	}
	standard := []string{"bufio", "context", "crypto", "database", "internal", "io", "iter", "net", "os", "panic", "reflect", "runtime", "sync", "syscall", "testing", "time"}
	return slices.Contains(standard, first) || first == "k8s.io" ||
		strings.HasPrefix(name, "sigs.k8s.io/controller-runtime/") || strings.HasPrefix(name, "golang.org/x/sync/") || strings.HasPrefix(name, "golang.org/x/net/") ||
		strings.HasPrefix(name, "github.com/loopsim/loopsim/") && !strings.Contains(f.Place, "_test.go:")
}

// withUserCode leaves out the goroutines that run none of the user's code, since they only wait for the others.
func withUserCode(all []Goroutine) []Goroutine {
	own := slices.DeleteFunc(slices.Clone(all), func(g Goroutine) bool {
		return !slices.ContainsFunc(g.Frames, func(f Frame) bool { return !f.library() })
	})
	if len(own) == 0 {
		return all
	}
	return own
}
