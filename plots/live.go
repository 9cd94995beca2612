package plots

import "github.com/loopsim/loopsim/plots/internal/player"

// LiveScriptHash identifies the player's scripts. An engine can answer only a page whose scripts have its own hash.
func LiveScriptHash() string { return player.ScriptHash() }

// WorkerScript returns the script of the worker that runs a live site's engine. Go's wasm_exec.js must precede it.
func WorkerScript() string { return player.WorkerScript() }
