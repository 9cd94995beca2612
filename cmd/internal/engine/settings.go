package engine

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/experiment"
	"github.com/loopsim/loopsim/sim/record"
)

// Settings are what a live page starts from.
type Settings struct {
	Source  Source   `json:"source"`
	Sliders []Slider `json:"sliders"`
	// Revision identifies the scenario's text.
	Revision string `json:"revision"`
	Endpoints
}

// Endpoints are the addresses, relative to a page, of its engine. A page has either Server, or Worker and Wasm.
type Endpoints struct {
	Server string `json:"server,omitempty"`
	// Watch, unless empty, reports changes to the scenario's files.
	Watch  string `json:"watch,omitempty"`
	Worker string `json:"worker,omitempty"`
	Wasm   string `json:"wasm,omitempty"`
}

// NewSettings returns the settings for the page of a run. It uses nothing that depends on the run's outcome.
func NewSettings(r *record.Recording, theme string, endpoints Endpoints) (*Settings, error) {
	base, err := experiment.Of(r)
	if err != nil {
		return nil, err
	}
	resolved, err := base.Original.Resolved.MarshalJSON()
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(resolved)
	return &Settings{
		Source:   Source{Version: ThisVersion(), Name: r.Name, Scenario: string(resolved), Theme: theme},
		Sliders:  slidersOf(base.Sliders),
		Revision: hex.EncodeToString(sum[:8]), Endpoints: endpoints,
	}, nil
}

// Live returns figure options that make each of some runs a live page. Their names must be distinct. It skips
// a run that is nil.
func Live(o plots.Options, endpoints Endpoints, runs ...*record.Recording) (plots.Options, error) {
	all := map[string]*Settings{}
	for _, r := range runs {
		if r == nil {
			continue
		}
		settings, err := NewSettings(r, o.Theme, endpoints)
		if err != nil {
			return o, err
		}
		all[r.Name] = settings
	}
	o.Live = func(r *record.Recording) any { return all[r.Name] }
	return o, nil
}
