package plots

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/plots/internal/theme"
	"github.com/loopsim/loopsim/sim/record"
)

type (
	// Kind is a sort of figure.
	Kind string
	// Format is a sort of file, by its extension.
	Format string
	// Layout is how a response figure arranges its lanes.
	Layout string
	// Build is how a figure is revealed, frame by frame.
	Build string
)

// The kinds, formats, layouts and builds. The first of each is its default.
const (
	Response Kind = "response"
	Sequence Kind = "sequence"
	Timeline Kind = "timeline"
	Loop     Kind = "loop"
	Compare  Kind = "compare"
	Cluster  Kind = "cluster"

	PNG  Format = "png"
	SVG  Format = "svg"
	PDF  Format = "pdf"
	GIF  Format = "gif"
	HTML Format = "html"

	Auto    Layout = "auto"
	Overlay Layout = "overlay"
	Panels  Layout = "panels"

	Still   Build = "none"
	ByTime  Build = "time"
	ByLanes Build = "lanes"
)

// The choices, for a command line to offer.
var (
	Kinds   = []Kind{Response, Sequence, Timeline, Loop, Compare, Cluster}
	Formats = []Format{PNG, SVG, PDF, GIF, HTML}
	Layouts = []Layout{Auto, Overlay, Panels}
	Builds  = []Build{Still, ByTime, ByLanes}
)

// The limits on a figure. Past them it would be illegible, or enormous.
const (
	minSide, maxSide = 240, 8192
	maxGIFSide       = 3840
	maxAspect        = 4
	maxLanes         = 16
	maxSignals       = 4
	maxPanels        = 18
)

// AllLanes is the Highlight that gives each lane its own colour.
const AllLanes = "all"

// MaxStacked is how many lanes a timeline has room for.
const MaxStacked = 3

// Options say what to draw. [Defaults] gives a set to start from.
type Options struct {
	// Kind, if empty, is that of the scenario's own figure, or else Response.
	Kind   Kind
	Format Format
	Layout Layout
	Build  Build
	// Theme is the name of a built-in theme, or the text of a [Palette]. Font and Logo may be nil.
	Theme string
	Font  *Font
	Logo  *Picture
	// Width and Height are in pixels.
	Width, Height int
	Transparent   bool
	// Title, if set, replaces the scenario's; an empty one leaves it out.
	Title *string
	// Subtitle, if set, replaces the captions that tell the outcome; an empty one leaves them out.
	Subtitle *string
	// Signals are the signals that a response figure shows. The default is the output and, if it is informative, the
	// control signal.
	Signals []string
	// Highlight names the lanes to pick out in colour; the others are grey. [AllLanes] gives each lane its own colour.
	// The default is the scenario's choice, or else the worst lane.
	Highlight []string
	// From and To are the part of the run to show. To may be past its end.
	From, To record.Time
	// Uncropped keeps the start and the end of the run, where From and To are not set. Otherwise the figure shows only
	// the scenario's choice of times, or the part of the run in which things happen.
	Uncropped bool
	// Until stops the figure at a time, as a frame of a build does.
	Until record.Time
	// At is the time that a cluster figure shows. If it is Never, the figure shows the most important moment.
	At record.Time
	// EachLane makes a kind that normally shows one lane show as many lanes as fit.
	EachLane bool
	// Live, if set, makes an HTML player a live page. It returns the settings for a run's page, which live.js reads
	// as JSON from #live-settings.
	Live func(*record.Recording) any

	runDefaults
}

// Defaults returns the options of a plain slide.
func Defaults() Options {
	return Options{Format: PNG, Layout: Auto, Build: Still, Theme: theme.All[0].Name, Width: 1920, Height: 1080, To: record.Never, Until: record.Never, At: record.Never}
}

// Check refuses the options that no run could be drawn with.
func (o *Options) Check() error {
	checked := *o
	checked.Kind = cmp.Or(o.Kind, Response) // a scenario's own kind is used only with options that suit it
	return checked.check()
}

func (o *Options) check() error {
	short, long := min(o.Width, o.Height), max(o.Width, o.Height)
	switch {
	case !slices.Contains(Kinds, o.Kind) || !slices.Contains(Formats, o.Format) || o.theme() == nil:
		return fmt.Errorf("there is no %s %s figure in %s", o.Theme, o.Kind, o.Format)
	case short < minSide || long > maxSide || long > maxAspect*short:
		return fmt.Errorf("a figure cannot be %dx%d: give each side %d to %d pixels, and at most %d times the other, as in 1920x1080",
			o.Width, o.Height, minSide, maxSide, maxAspect)
	case o.Format == GIF && long > maxGIFSide:
		return fmt.Errorf("a GIF cannot be %dx%d: give each side at most %d pixels", o.Width, o.Height, maxGIFSide)
	case o.From >= o.To:
		return fmt.Errorf("the time range from %s to %s is empty: make --from earlier than --to", o.From.Exact(), o.To.Exact())
	case o.Format == HTML && (o.Kind != Response || o.Build != Still || o.Layout != Auto):
		return errors.New("the HTML player has no --kind, --layout or --build: for those use png, svg, pdf or gif")
	case o.Build == ByTime && !o.timed():
		return fmt.Errorf("a %s figure has no time axis: use --build lanes, or the kind response, sequence or timeline", o.Kind)
	case len(o.Signals) > 0 && o.Kind != Response:
		return fmt.Errorf("a %s figure takes no --signal: that is for the kind response", o.Kind)
	case o.Layout != Auto && o.Kind != Response:
		return fmt.Errorf("a %s figure takes no --layout: that is for the kind response", o.Kind)
	case (o.From != 0 || o.To != record.Never) && !o.timed():
		return fmt.Errorf("a %s figure is of the whole run, and takes no --from or --to: those are for the kinds response, sequence and timeline", o.Kind)
	case o.At != record.Never && o.Kind != Cluster:
		return fmt.Errorf("a %s figure takes no --at: that is for the kind cluster", o.Kind)
	case o.At != record.Never && (o.Build == ByTime || o.Format == GIF && o.Build == Still || o.From != 0 || o.To != record.Never):
		return errors.New("--at draws one moment: leave it out for an animation, --build time, --from or --to")
	case len(o.Signals) > maxSignals:
		return fmt.Errorf("a figure has room for %d signals: leave some out", maxSignals)
	}
	return nil
}

func (o *Options) timed() bool { return o.Kind != Loop && o.Kind != Compare }

func (o *Options) page() scene.Page {
	return scene.Page{Width: o.Width, Height: o.Height, Transparent: o.Transparent}
}

// resolve returns the options as they apply to one run.
func (o Options) resolve(r *record.Recording) (Options, error) {
	timesGiven := o.From != 0 || o.To != record.Never || o.Uncropped
	o, err := o.withScenarioFigure(r, timesGiven)
	if err != nil {
		return o, err
	}
	r = o.narrow(r)
	if err := checkKind(r, o.Kind); err != nil {
		return o, err
	}
	if o.To == record.Never && o.From < r.Horizon() {
		o.To = r.Horizon()
	}
	o.To = min(o.To, r.Duration)
	if o.From >= o.To {
		return o, fmt.Errorf("the time range is empty: %s runs from %s to %s, so make --from earlier than that", r.Name, r.Tick(0), r.Tick(r.Duration))
	}
	if o.At != record.Never && o.At > r.Duration {
		return o, fmt.Errorf("--at is past the end: %s runs from %s to %s", r.Name, r.Tick(0), r.Tick(r.Duration))
	}
	if len(o.Signals) == 0 {
		o.Signals = defaultSignals(r)
	}
	for _, name := range o.Signals {
		if r.SignalIndex(name) < 0 {
			return o, fmt.Errorf("unknown signal %q: use one of %s", name, strings.Join(r.SignalNames(), ", "))
		}
	}
	if !timesGiven && o.cropping == notCropped && o.isCroppable() {
		o.cropToActivity(r)
	}
	if o.Title == nil {
		o.Title = new(cmp.Or(r.Title, r.Name))
	}
	return o, o.CheckLanes(r.Name, len(r.Lanes))
}

// CheckLanes returns an error if a scenario has too many lanes for the figure. It can be called before the scenario
// is run.
func (o *Options) CheckLanes(scenario string, lanes int) error {
	switch {
	case lanes > maxLanes && o.Format != HTML && (o.Kind == "" || o.Kind == Response || o.Kind == Compare):
		return fmt.Errorf("a figure has room for %d lanes, and %s has %d: pick some with --only", maxLanes, scenario, lanes)
	case lanes > maxFrames && o.byLanes():
		return fmt.Errorf("a frame for each of %d lanes is past the limit of %d frames: pick some with --only", lanes, maxFrames)
	}
	return nil
}

// checkKind returns an error if a run lacks the data for a kind of figure.
func checkKind(r *record.Recording, kind Kind) error {
	const others = "use --kind response, sequence or timeline"
	loop, output := &r.Lanes[0].Loop, r.Signal(r.Output)
	switch {
	case kind == Loop && loop.Decides == "":
		return fmt.Errorf("the recording of %s does not say how the reconciler is designed, so it has no loop figure: %s", r.Name, others)
	case kind == Compare && loop.Decides == "" && len(r.Lanes) == 1:
		return fmt.Errorf("the recording of %s has one reconciler, and nothing to compare it with, so it has no compare figure: %s", r.Name, others)
	case (kind == Sequence || kind == Timeline) && loop.Transfer != nil:
		return fmt.Errorf("the plant of %s is a transfer function, and has no messages or objects to draw as a %s: use --kind loop, or --signal %s,%s for what the controller did",
			r.Name, kind, loop.Output, cmp.Or(r.Signal(loop.Output).Control, output.Control))
	}
	return nil
}

// defaultSignals returns the output, and also its control signal if that reaches a limit or is held long enough to
// see. For a controller of unknown design it adds the first delay signal that was ever significant.
func defaultSignals(r *record.Recording) []string {
	const mostLanes, visibly = 4, 50
	control := r.Signal(r.Signal(r.Output).Control)
	isInformative := func(l *record.Lane) bool {
		held := signal.AtLimits(r, l, control.Name)
		// A control signal that only switches between two values would hide the other lanes' lines.
		values := map[float64]bool{}
		for _, p := range r.Series(l, control.Name) {
			values[p.Value] = true
		}
		return len(held) > 0 && len(values) > 2 || l.Loop.Period > r.Duration/visibly
	}
	if control.Smooth && len(r.Lanes) <= mostLanes && slices.ContainsFunc(allLanes(r), isInformative) {
		return []string{r.Output, control.Name}
	}
	if l := &r.Lanes[0]; l.Loop.Decides == "" {
		for _, s := range r.Signals {
			if series := r.Series(l, s.Name); s.Unit.IsTime() && s.Name != r.Output && series != nil {
				if _, greatest := series.Range(0, l.End); greatest >= record.Late.Seconds() {
					return []string{r.Output, s.Name}
				}
			}
		}
	}
	return []string{r.Output}
}
