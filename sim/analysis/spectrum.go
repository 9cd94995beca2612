package analysis

import (
	"math"
	"math/cmplx"
	"slices"
	"sort"
)

// FrequencyPoint is a loop's gain and phase at one frequency.
type FrequencyPoint struct {
	// Frequency is in rad/s, and Gain is a ratio.
	Frequency, Gain float64
	// Phase is in degrees, and does not wrap: a long delay takes it far below −180.
	Phase float64
}

// Point returns the point as a complex number.
func (t FrequencyPoint) Point() complex128 { return cmplx.Rect(t.Gain, t.Phase*math.Pi/180) }

// Spectrum is a loop's frequency response, from 0 to the Nyquist frequency.
type Spectrum struct {
	response *Response
	// arcRadius is the radius of the arc on which Nyquist's contour goes around
	// integrators.
	arcRadius float64
	// points are so close together that the phase changes little between neighbours,
	// apart from the delay's contribution.
	points []FrequencyPoint
	// unstablePoles counts the open loop's poles that are within the contour.
	unstablePoles float64
}

// Gains below minGain count as zero, and gains above maxGain as infinite.
const (
	minGain = 1e-6
	maxGain = 1e6
)

// Spectrum returns the loop's frequency response.
func (r *Response) Spectrum() *Spectrum {
	s := &Spectrum{response: r, arcRadius: 1e-9 * r.slowest()}
	grid := []float64{s.Highest()}
	for w := s.arcRadius / 10; w < s.Highest(); w *= 1.15 {
		grid = append(grid, w)
	}
	for _, p := range r.poles { // a sharp resonance could lie between two grid points
		if w := math.Abs(math.Remainder(imag(p), 2*s.Highest())); w > 0 {
			grid = append(grid, w)
		}
	}
	for i := 1; i < min(4*r.longestEcho(), 400); i++ { // so could the ripple caused by an echo in the head
		grid = append(grid, float64(i)*s.Highest()/float64(4*r.longestEcho()))
	}
	slices.Sort(grid)
	s.points = []FrequencyPoint{s.near(0, FrequencyPoint{Phase: -90})}
	for _, w := range slices.Compact(grid) {
		s.extendTo(w, 40)
	}
	for _, end := range []*FrequencyPoint{&s.points[0], &s.points[len(s.points)-1]} { // where a sampled loop's L is real
		end.Phase = 180 * math.Round(end.Phase/180)
	}
	for _, p := range r.poles {
		if s.isUnstable(p) {
			s.unstablePoles++
		}
	}
	if r.Inner != nil { // the zeros of 1 + Inner take the place of its poles
		s.unstablePoles -= r.Inner.Spectrum().encirclements(1, 0)
	}
	return s
}

// slowest returns the lowest frequency at which the loop has any feature but an integrator.
func (r *Response) slowest() float64 {
	slowest := 1 / (r.delay() + r.Period*float64(1+len(r.head)))
	for _, p := range r.poles {
		if p != 0 {
			slowest = min(slowest, cmplx.Abs(p))
		}
	}
	return slowest
}

// Highest returns the Nyquist frequency, half the sampling rate, in rad/s.
func (s *Spectrum) Highest() float64 { return math.Pi / s.response.Period }

// Lowest returns a frequency below which only integrators shape the response.
func (s *Spectrum) Lowest() float64 { return s.response.slowest() / 10 }

// lag returns the phase that the pure delay costs.
func (s *Spectrum) lag(w float64) float64 { return w * s.response.delay() * 180 / math.Pi }

// contourOffset returns how far right of the imaginary axis the contour is. Past
// the arc, it leans just enough to avoid undamped poles too. A fixed offset would
// add a phase lead that outweighs any lag at low frequencies, and so make 1/s²
// look stable.
func (s *Spectrum) contourOffset(w float64) float64 {
	return max(math.Sqrt(max(s.arcRadius*s.arcRadius-w*w, 0)), 1e-9*w)
}

// isUnstable reports whether a pole is within the contour.
func (s *Spectrum) isUnstable(pole complex128) bool {
	return real(pole) > s.contourOffset(math.Abs(imag(pole)))
}

// nearOrigin reports whether a point's frequency is so low that its value depends
// on the contour and not on the loop.
func (s *Spectrum) nearOrigin(t FrequencyPoint) bool { return t.Frequency < 1000*s.arcRadius }

// near returns the point at a frequency, with its phase unwrapped from a
// neighbouring point.
func (s *Spectrum) near(w float64, neighbour FrequencyPoint) FrequencyPoint {
	gain, angle := cmplx.Polar(s.response.undelayed(complex(s.contourOffset(w), w)))
	before := neighbour.Phase + s.lag(neighbour.Frequency)
	if !finite(gain) {
		return FrequencyPoint{w, math.MaxFloat32, before - s.lag(w)}
	}
	return FrequencyPoint{w, gain, before + math.Remainder(angle*180/math.Pi-before, 360) - s.lag(w)}
}

// extendTo adds points up to a frequency, halving the step while it is too coarse.
func (s *Spectrum) extendTo(w float64, halvings int) {
	last := s.points[len(s.points)-1]
	next := s.near(w, last)
	turn := next.Phase + s.lag(w) - last.Phase - s.lag(last.Frequency)
	if math.Abs(turn) < 15 || halvings == 0 || max(next.Gain, last.Gain) < minGain*minGain || len(s.points) > 20_000 {
		s.points = append(s.points, next)
		return
	}
	s.extendTo((last.Frequency+w)/2, halvings-1)
	s.extendTo(w, halvings-1)
}

// At returns the gain and phase at a frequency.
func (s *Spectrum) At(w float64) FrequencyPoint {
	i := sort.Search(len(s.points), func(i int) bool { return s.points[i].Frequency > w })
	return s.near(w, s.points[max(i-1, 0)])
}

// Between returns points from one frequency to another, close enough to draw.
func (s *Spectrum) Between(from, to float64) []FrequencyPoint {
	var points []FrequencyPoint
	ratio := math.Pow(to/from, 1.0/400)
	for w := from; w < to && len(points) < 5000; w = min(w*ratio, w+3/max(s.lag(1), 1e-9)) {
		points = append(points, s.At(w))
	}
	for _, t := range s.points {
		if from < t.Frequency && t.Frequency < to {
			points = append(points, t)
		}
	}
	sort.Slice(points, func(i, j int) bool { return points[i].Frequency < points[j].Frequency })
	smooth := points[:1:1]
	for _, t := range append(points[1:], s.At(to)) {
		smooth = s.appendSmoothly(smooth, t, 6)
	}
	return smooth
}

// appendSmoothly adds a point to a curve, after as many others as keep the curve from showing corners. A resonance is
// a large circle in a narrow band of frequencies.
func (s *Spectrum) appendSmoothly(curve []FrequencyPoint, next FrequencyPoint, halvings int) []FrequencyPoint {
	last := curve[len(curve)-1]
	middle := s.At((last.Frequency + next.Frequency) / 2)
	const tolerance, most = 3e-4, 10_000
	if halvings == 0 || len(curve) > most || distanceToChord(middle.Point(), last.Point(), next.Point()) <= tolerance*max(middle.Gain, 1) {
		return append(curve, next)
	}
	return s.appendSmoothly(s.appendSmoothly(curve, middle, halvings-1), next, halvings-1)
}

// distanceToChord returns how far z is from the line through a and b.
func distanceToChord(z, a, b complex128) float64 {
	if a == b {
		return cmplx.Abs(z - a)
	}
	return math.Abs(imag((z-a)/(b-a))) * cmplx.Abs(b-a)
}

// bisect returns the point between a and b at which the result of holds changes.
func (s *Spectrum) bisect(a, b FrequencyPoint, holds func(FrequencyPoint) bool) FrequencyPoint {
	for first := holds(a); b.Frequency-a.Frequency > 1e-10*b.Frequency+s.arcRadius/1000; {
		if middle := s.near((a.Frequency+b.Frequency)/2, a); holds(middle) == first {
			a = middle
		} else {
			b = middle
		}
	}
	return b
}

// Lagging returns the first point at which the phase falls to the given degrees,
// if there is one.
func (s *Spectrum) Lagging(phase float64) (FrequencyPoint, bool) {
	for i, t := range s.points[1:] {
		if before := s.points[i]; !s.nearOrigin(before) && before.Phase > phase && t.Phase <= phase {
			return s.bisect(before, t, func(t FrequencyPoint) bool { return t.Phase > phase }), true
		}
	}
	return FrequencyPoint{}, false
}
