package serve

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/loopsim/loopsim/cmd/internal/engine"
	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// Scenario is a scenario that is read again when its files change. Its page asks twice a second whether they have,
// so an idle server does no work.
type Scenario struct {
	path    string
	load    func() (*spec.Scenario, error)
	options plots.Options

	mutex sync.Mutex
	// good and settings are from the last reading that had no mistake.
	good     *spec.Scenario
	settings *engine.Settings
	// mistake is that of the latest reading.
	mistake error
	// stamp is the state of the files just before the latest reading.
	stamp string
}

// NewScenario reads a scenario with load, and fails if that does. The path is the scenario's file, if it has one.
func NewScenario(path string, load func() (*spec.Scenario, error), o plots.Options) (*Scenario, error) {
	s := &Scenario{path: path, load: load, options: o}
	s.read()
	return s, s.mistake
}

func (s *Scenario) read() {
	loaded, err := s.load()
	var settings *engine.Settings
	if err == nil {
		settings, err = engine.NewSettings(lab.Describe(loaded), s.options.Theme, engine.Endpoints{Server: enginePath, Watch: watchPath})
	}
	s.mistake = err
	if err == nil {
		s.good, s.settings = loaded, settings
	}
}

// latest returns the last good reading, and the mistake in the files as they are.
func (s *Scenario) latest() (*spec.Scenario, *engine.Settings, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	stamp := stampOf(slices.Concat([]string{s.path}, s.good.Files))
	if stamp != s.stamp || s.mistake != nil { // the mistake may be in a file that the good reading did not name
		s.stamp = stamp
		s.read()
	}
	return s.good, s.settings, s.mistake
}

func stampOf(paths []string) string {
	var b strings.Builder
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(&b, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return b.String()
}

// Handler returns the handler of the scenario's page.
func (s *Scenario) Handler(port int) http.Handler {
	mux := newMux()
	mux.HandleFunc("GET /{$}", s.page)
	mux.HandleFunc("GET /"+watchPath, s.watch)
	return ownOriginOnly(port, mux)
}

func (s *Scenario) page(w http.ResponseWriter, r *http.Request) {
	good, settings, _ := s.latest() // the page asks for the mistake
	run := engine.Record(r.Context(), good)
	if r.Context().Err() != nil {
		return
	}
	o := s.options
	o.Format, o.Live = plots.HTML, func(*record.Recording) any { return settings }
	files, err := plots.Draw([]*record.Recording{run}, o)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	writePage(w, files[0])
}

// Update is the answer to a page that asks whether the files have changed.
type Update struct {
	// Settings are sent only if their revision is not the page's.
	Settings *engine.Settings `json:"settings,omitempty"`
	Problems []engine.Problem `json:"problems,omitempty"`
}

func (s *Scenario) watch(w http.ResponseWriter, r *http.Request) {
	_, settings, mistake := s.latest()
	var update Update
	if settings.Revision != r.URL.Query().Get("revision") {
		update.Settings = settings
	}
	if mistake != nil {
		update.Problems = engine.ProblemsOf(mistake)
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(update) // the browser has gone away
}
