package analysis_test

import (
	"fmt"

	"github.com/loopsim/loopsim/sim/analysis"
)

// Once a second, a controller corrects half of the error: L(z) = 0.5/(z − 1).
// In closed form, the gain margin is 4 and the phase margin is 90° − asin(1/4).
func ExampleSpectrum_Margins() {
	head := []float64{0}                  // the pulse has no effect for one sample
	tail := []float64{0.5, 0.5, 0.5, 0.5} // and then the integrator keeps it
	response, err := analysis.NewResponse(1, head, tail, []complex128{0})
	if err != nil {
		fmt.Println(err)
		return
	}
	m := response.Spectrum().Margins()
	fmt.Printf("stable %v, gain margin %.2f, phase margin %.1f°\n", m.Stable, m.Gain, m.Phase)
	// Output: stable true, gain margin 4.00, phase margin 75.5°
}
