package report

import (
	"bufio"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// laneMetric is one metric of one lane.
type laneMetric struct {
	run  *record.Recording
	lane *record.Lane
	// labels are already formatted, without their braces.
	labels string
	// at returns the values at a scrape, or nil. It must be called in order of time.
	at func(record.Time) []float64
}

type family struct {
	*record.Family
	metrics []laneMetric
}

// OpenMetrics prints every scrape of the runs with timestamps, so that promtool can backfill them. The format
// requires each family to be contiguous, and each metric's samples to be in order of time.
func OpenMetrics(w io.Writer, runs []*record.Recording) error {
	out := bufio.NewWriterSize(w, 64<<10)
	for _, f := range families(runs) {
		_, _ = out.WriteString("# HELP " + f.Name + " " + escape(f.Help) + "\n# TYPE " + f.Name + " " + string(f.Type) + "\n") // a bufio.Writer keeps its first error
		for _, m := range f.metrics {
			if err := m.write(out, f.Family); err != nil {
				return err
			}
		}
	}
	_, _ = out.WriteString("# EOF\n")
	return out.Flush()
}

func families(runs []*record.Recording) []family {
	var all []family
	add := func(f *record.Family, m laneMetric) {
		i := slices.IndexFunc(all, func(has family) bool { return has.Name == f.Name })
		if i < 0 {
			i, all = len(all), append(all, family{Family: f})
		}
		all[i].metrics = append(all[i].metrics, m)
	}
	for _, r := range runs {
		for i := range r.Lanes {
			l := &r.Lanes[i]
			own := []record.Label{{Name: "scenario", Value: r.Name}, {Name: "lane", Value: l.Name}}
			for _, x := range l.Exported {
				add(x.Family, laneMetric{r, l, writeLabels(slices.Concat(own, x.Labels)), follow(x.Changes)})
			}
			for j, s := range r.Signals {
				add(signalFamily(s), laneMetric{r, l, writeLabels(own), func(t record.Time) []float64 { return []float64{record.Tidy(l.Series[j].At(t))} }})
			}
		}
	}
	slices.SortFunc(all, func(a, b family) int { return strings.Compare(a.Name, b.Name) })
	return all
}

func follow(changes []record.Scrape) func(record.Time) []float64 {
	var values []float64
	return func(t record.Time) []float64 {
		for ; len(changes) > 0 && changes[0].At <= t; changes = changes[1:] {
			values = changes[0].Values
		}
		return values
	}
}

var unitSuffixes = map[record.Unit]string{decl.Seconds: "_seconds", decl.Bytes: "_bytes", decl.Percent: "_percent", decl.Share: "_ratio", decl.PerSecond: "_per_second"}

// signalFamily makes cacheLag into loopsim_cache_lag_seconds.
func signalFamily(s record.Signal) *record.Family {
	name := []rune("loopsim_")
	for _, r := range s.Name {
		if unicode.IsUpper(r) {
			name = append(name, '_')
		}
		name = append(name, unicode.ToLower(r))
	}
	return &record.Family{Name: string(name) + unitSuffixes[s.Unit], Type: record.Gauge, Help: s.Doc}
}

func escape(text string) string {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(strings.ToValidUTF8(text, "\uFFFD"))
}

func writeLabels(labels []record.Label) string {
	pairs := make([]string, len(labels))
	for i, l := range labels {
		pairs[i] = l.Name + `="` + escape(l.Value) + `"`
	}
	return strings.Join(pairs, ",")
}

// linePrefixes returns the name and labels that begin each line of a sample, and the index of each line's value.
func (m *laneMetric) linePrefixes(f *record.Family) (linePrefixes []string, places []int) {
	head := func(suffix, more string, place int) {
		linePrefixes, places = append(linePrefixes, f.Name+suffix+"{"+m.labels+more+"} "), append(places, place)
	}
	switch n := len(f.Buckets); f.Type {
	case record.Gauge:
		head("", "", 0)
	case record.Counter:
		head("_total", "", 0)
	case record.Histogram:
		for i, bound := range f.Buckets {
			le := strconv.FormatFloat(bound, 'g', -1, 64)
			if !strings.ContainsAny(le, ".e") {
				le += ".0"
			}
			head("_bucket", `,le="`+le+`"`, i)
		}
		head("_bucket", `,le="+Inf"`, n)
		head("_count", "", n)
		head("_sum", "", n+1)
	}
	return linePrefixes, places
}

func (m *laneMetric) write(out *bufio.Writer, f *record.Family) error {
	linePrefixes, places := m.linePrefixes(f)
	start := epoch(m.run.Clock)
	var lines, stamp []byte
	for t := record.Time(0); t <= m.lane.End; t += m.run.ScrapeInterval {
		if t == m.lane.End && m.lane.Stopped != "" {
			break // it was stopped before that scrape
		}
		values := m.at(t)
		lines, stamp = lines[:0], strconv.AppendFloat(stamp[:0], float64(start.Add(time.Duration(t)).UnixMilli())/1000, 'f', -1, 64)
		for i := 0; i < len(linePrefixes) && values != nil; i++ {
			lines = strconv.AppendFloat(append(lines, linePrefixes[i]...), values[places[i]], 'f', -1, 64)
			lines = append(append(append(lines, ' '), stamp...), '\n')
		}
		if _, err := out.Write(lines); err != nil {
			return err
		}
	}
	return nil
}

// epoch returns the wall-clock time of time zero. A run without a date gets a fixed date, so that its output is
// reproducible.
func epoch(c record.Clock) time.Time {
	const year = 2026
	switch {
	case c.Start == nil:
		return time.Date(year, time.January, 1, 0, 0, 0, 0, time.UTC)
	case c.Start.Year() == 0:
		return c.Start.AddDate(year, 0, 0)
	default:
		return *c.Start
	}
}
