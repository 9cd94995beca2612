package player

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io"
)

var (
	//go:embed livetransport.js
	liveTransportScript string
	//go:embed liveviews.js
	liveViewsScript string
	//go:embed worker.js
	workerScript string
	//go:embed *.js *.d.ts
	allScripts embed.FS
)

// WorkerScript returns the script of the worker that runs a live site's engine.
func WorkerScript() string { return workerScript }

// ScriptHash returns a hash of all the scripts, and of the types of the data that they read.
func ScriptHash() string {
	sum := sha256.New()
	files, _ := allScripts.ReadDir(".") // it is compiled in
	for _, f := range files {
		source, _ := allScripts.ReadFile(f.Name())
		_, _ = io.WriteString(sum, normalizeNewlines(string(source))) // a hash cannot fail
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}
