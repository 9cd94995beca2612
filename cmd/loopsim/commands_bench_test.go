//go:build linux

package main

import (
	"bufio"
	"cmp"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/loopsim/loopsim/cmd/internal/term/ptytest"
)

// benchCommands are run in a folder that has the scenario s.yaml, its recording s.json, and a deck of it.
var benchCommands = []string{
	"validate s.yaml",
	"run s.yaml -o json", "run s.yaml", "run s.yaml -o junit", "run s.yaml -o csv", "run s.yaml -o openmetrics", "run s.yaml --trace", "run s.yaml --record out.json",
	"why s.yaml", "why s.yaml -o json", "why s.json", "step s.yaml", "serve s.yaml --port 0",
	"plot s.yaml --out out.png", "plot s.yaml --out out.svg", "plot s.yaml --out out.pdf", "plot s.yaml --out out.gif", "plot s.yaml --out out.html",
	"plot s.yaml --build time --out out.pdf", "plot s.yaml --kind sequence --out out.png", "plot s.yaml --kind timeline --out out.png",
	"plot s.yaml --kind cluster --out out.png", "plot s.yaml --kind cluster --out out.gif", "plot s.yaml --kind loop --out out.png",
	"deck deck.yaml --out out.pdf", "deck deck.yaml --out deck.html", "deck deck.yaml --out out.md", "site deck.yaml --out site",
	"sweep s.yaml --seeds 4", "sweep s.yaml --seeds 4 -o csv", "explore s.yaml --trials 4", "analyze s.yaml", "tune s.yaml",
}

// BenchmarkCommands runs each command as a process, on each input. It sets the command's CPU beside that of `run -o json`
// on the same input, and its CPU and peak memory beside its own on a tenth of the input. If LOOPSIM_BASELINE names
// another build of loopsim, it sets the CPU beside that one's too.
func BenchmarkCommands(b *testing.B) {
	built := b.TempDir()
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", built, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	binary, baseline := filepath.Join(built, "loopsim"), os.Getenv("LOOPSIM_BASELINE")
	for _, input := range benchInputs {
		b.Run(input.name, func(b *testing.B) {
			tenth, whole := benchFolder(b, binary, input.text(1)), benchFolder(b, binary, input.text(10))
			for _, line := range benchCommands {
				b.Run(strings.NewReplacer(" s.yaml", "", " deck.yaml", "", " --out", "").Replace(line), func(b *testing.B) {
					var own, plain, small, other usage
					for b.Loop() {
						own.add(b, binary, whole, line)
						if own.refused {
							b.Skip("the command does not take this input")
						}
						plain.add(b, binary, whole, "run s.yaml -o json")
						small.add(b, binary, tenth, line)
						if baseline != "" && !strings.Contains(line, "s.json") && !strings.HasPrefix(line, "serve") {
							other.add(b, baseline, whole, line)
						}
					}
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(1000*own.cpu/float64(b.N), "CPU-ms")
					b.ReportMetric(own.peakMB, "peak-MB")
					b.ReportMetric(own.cpu/plain.cpu, "x-json")
					b.ReportMetric(own.cpu/small.cpu, "x-tenth-CPU")
					b.ReportMetric(own.peakMB/small.peakMB, "x-tenth-MB")
					if other.cpu > 0 && !other.refused {
						b.ReportMetric(own.cpu/other.cpu, "x-baseline")
					}
				})
			}
		})
	}
}

func benchFolder(b *testing.B, binary, scenario string) string {
	folder := b.TempDir()
	err := cmp.Or(os.WriteFile(filepath.Join(folder, "s.yaml"), []byte(scenario), 0o644),
		os.WriteFile(filepath.Join(folder, "deck.yaml"), []byte("{title: Ours, slides: [s.yaml]}"), 0o644))
	if err != nil {
		b.Fatal(err)
	}
	var recording usage
	recording.add(b, binary, folder, "run s.yaml --record s.json")
	if recording.refused {
		b.Fatalf("the input is not a scenario:\n%.500s", scenario)
	}
	return folder
}

// usage is the cost of some processes. Linux starts a child's peak at the size of this process, which hides a smaller one.
type usage struct {
	cpu, peakMB float64
	refused     bool
}

func (u *usage) add(b *testing.B, binary, folder, line string) {
	outputs, _ := filepath.Glob(filepath.Join(folder, "out*"))
	for _, path := range append(outputs, filepath.Join(folder, "site")) { // another build would not replace them
		_ = os.RemoveAll(path)
	}
	cmd := exec.CommandContext(b.Context(), binary, strings.Fields(line)...)
	cmd.Dir = folder
	switch {
	case strings.HasPrefix(line, "step") && !isRefused(b, binary, folder):
		session := ptytest.Start(b, cmd)
		session.Await("quit")
		session.Type("q")
		session.End()
	case strings.HasPrefix(line, "serve"):
		fetchFirstPage(b, cmd)
	default:
		_ = cmd.Run() // a violation is exit status 1
	}
	state := cmd.ProcessState
	u.cpu += (state.UserTime() + state.SystemTime()).Seconds()
	u.peakMB = max(u.peakMB, float64(state.SysUsage().(*syscall.Rusage).Maxrss)*1024/1e6)
	u.refused = u.refused || state.ExitCode() == 2
}

// isRefused reports whether a build cannot read the scenario, as an older one may not.
func isRefused(b *testing.B, binary, folder string) bool {
	return exec.CommandContext(b.Context(), binary, "validate", filepath.Join(folder, "s.yaml")).Run() != nil
}

// fetchFirstPage starts a server, reads its page, and stops it.
func fetchFirstPage(b *testing.B, server *exec.Cmd) {
	stdout, err := server.StdoutPipe()
	if err = cmp.Or(err, server.Start()); err != nil {
		b.Fatal(err)
	}
	defer func() { _, _ = server.Process.Signal(os.Interrupt), server.Wait() }()
	first, _ := bufio.NewReader(stdout).ReadString('\n')
	address := regexp.MustCompile(`http://127\S+`).FindString(first)
	if address == "" { // it refused the input
		return
	}
	request, _ := http.NewRequestWithContext(b.Context(), http.MethodGet, address, nil)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		b.Fatal(err)
	}
	_, _ = io.Copy(io.Discard, response.Body)
	_ = response.Body.Close()
}
