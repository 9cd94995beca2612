package plots_test

import (
	"bytes"
	"fmt"
	"image/png"
	"log"

	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// This runs a scenario with two lanes, and draws it as PNG frames that add one lane at a time.
func ExampleDraw() {
	scenario, err := spec.Parse("example.yaml", []byte(`
duration: 1m
controllers: [edge, level]
timeline:
- {at: 10s, deletePod: random}
`), spec.Options{})
	if err != nil {
		log.Fatal(err)
	}
	run := lab.Run(scenario, record.Brief)

	options := plots.Defaults()
	options.Width, options.Height, options.Build = 960, 540, plots.ByLanes
	files, err := plots.Draw([]*record.Recording{run}, options)
	if err != nil {
		log.Fatal(err)
	}
	for i, write := range files {
		var frame bytes.Buffer
		if err := write(&frame); err != nil {
			log.Fatal(err)
		}
		size, err := png.DecodeConfig(&frame)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("frame %d: %dx%d\n", i+1, size.Width, size.Height)
	}
	// Output:
	// frame 1: 960x540
	// frame 2: 960x540
}
