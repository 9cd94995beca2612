// Package enginefiles builds, finds and reads the files of the WebAssembly engine, which a live site has beside its
// pages.
//
// This package is not a stable API.
package enginefiles

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/engine"
	"github.com/loopsim/loopsim/plots"
)

// The names of the engine's folder, and of the two files in it.
const (
	Folder     = "loopsim-engine"
	WasmName   = "loopsim.wasm"
	WorkerName = "loopsim-worker.js"
)

// BuildCommand builds the engine in a clone.
const BuildCommand = "go run ./cmd/build-engine"

const (
	module = "github.com/loopsim/loopsim"
	// workerMark begins the worker's script, and the hash of the page's script follows it on the same line.
	workerMark = "// The worker of loopsim's engine, for the script "
)

// Build compiles the engine into a folder. It needs Go, and the current folder must be in a clone.
func Build(ctx context.Context, folder string) error {
	build := exec.CommandContext(ctx, "go", "build", "-trimpath", "-ldflags=-s -w", "-o", filepath.Join(folder, WasmName), module+"/cmd/internal/wasm")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build the engine: %w\n%s", err, out)
	}
	root, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return fmt.Errorf("cannot find Go's folder: %w", err)
	}
	// Go's support script must come from the toolchain that compiled the engine.
	support, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	worker := slices.Concat([]byte(workerMark+plots.LiveScriptHash()+"\n"), support, []byte(plots.WorkerScript()))
	return os.WriteFile(filepath.Join(folder, WorkerName), worker, 0o666) //nolint:gosec // a web server must be able to read it
}

// ErrMissing means that no engine was found.
var ErrMissing = errors.New("there is no " + Folder + " folder beside this program or in the current folder")

// Find returns the engine's folder: beside the program, as in a release archive, or else in the current folder.
func Find() (string, error) {
	places := []string{Folder}
	if program, err := os.Executable(); err == nil {
		if resolved, err := filepath.EvalSymlinks(program); err == nil {
			places = []string{filepath.Join(filepath.Dir(resolved), Folder), Folder}
		}
	}
	for _, folder := range places {
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			return folder, nil
		}
	}
	return "", ErrMissing
}

// Files are the contents of the engine's files.
type Files struct{ Wasm, Worker []byte }

// Read reads the engine in a folder. It refuses one whose version is not this program's.
func Read(folder string) (*Files, error) {
	wasm, wasmErr := os.ReadFile(filepath.Join(folder, WasmName))
	worker, workerErr := os.ReadFile(filepath.Join(folder, WorkerName))
	if wasmErr != nil || workerErr != nil || !IsWasm(wasm) || !IsWorker(worker) {
		return nil, fmt.Errorf("%s does not hold the engine's two files, %s and %s: build them in a clone with `%s`", folder, WasmName, WorkerName, BuildCommand)
	}
	built := engine.Version{Release: valueAfter(wasm, "\nmod\t"+module+"\t"), Script: valueAfter(worker, workerMark)}
	if own := engine.ThisVersion(); !own.Matches(built) {
		return nil, fmt.Errorf("the engine in %s is from another build of loopsim (%s; this is %s): use the one from this release's archive, or build both from one clone, the engine with `%s`",
			folder, built.Release, own.Release, BuildCommand)
	}
	return &Files{wasm, worker}, nil
}

// valueAfter returns the rest of the field that a marker begins. Package debug/buildinfo cannot read WebAssembly,
// but the build information is in the file as plain text.
func valueAfter(data []byte, marker string) string {
	_, rest, _ := bytes.Cut(data, []byte(marker))
	return string(rest[:max(bytes.IndexAny(rest, "\t\n"), 0)])
}

// IsWasm reports whether a file is a build of the engine.
func IsWasm(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\x00asm")) && valueAfter(data, "\nmod\t"+module+"\t") != ""
}

// IsWorker reports whether a file is the engine's worker.
func IsWorker(data []byte) bool { return bytes.HasPrefix(data, []byte(workerMark)) }

// Endpoints returns the files' addresses from a page beside them. Each has a hash of its contents, so that a
// browser's cache cannot pair a new page with an old engine.
func (f *Files) Endpoints() engine.Endpoints {
	address := func(name string, contents []byte) string {
		sum := sha256.Sum256(contents)
		return fmt.Sprintf("%s?v=%x", name, sum[:6])
	}
	return engine.Endpoints{Worker: address(WorkerName, f.Worker), Wasm: address(WasmName, f.Wasm)}
}
