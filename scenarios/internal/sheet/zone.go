package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loopsim/loopsim/scenarios/internal/pattern"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

var (
	zoneNamePattern = pattern.Lazy(`[\[(]?\b((?:Africa|America|Antarctica|Arctic|Asia|Atlantic|Australia|Brazil|Canada|Etc|Europe|Indian|Pacific|US)(?:/[A-Za-z][\w+-]*)+)[\])]?`)
	utcHeading      = pattern.Lazy(`(?i)(?:^|[^a-z])((?:utc|gmt)(?:[+-][\d:]+)?)(?:$|[^a-z])`)
)

// abbreviations gives the offset in hours of each zone abbreviation that has one
// usual meaning, and a zone that uses it. CST and IST have several meanings, and
// MST is used both with and without daylight saving.
var abbreviations = map[string]struct {
	hours float64
	zone  string
}{
	"WET": {0, "Europe/Lisbon"}, "WEST": {1, "Europe/Lisbon"}, "BST": {1, "Europe/London"},
	"CET": {1, "Europe/Berlin"}, "CEST": {2, "Europe/Berlin"}, "EET": {2, "Europe/Athens"}, "EEST": {3, "Europe/Athens"},
	"MSK": {3, "Europe/Moscow"}, "IDT": {3, "Asia/Jerusalem"}, "SAST": {2, "Africa/Johannesburg"},
	"HKT": {8, "Asia/Hong_Kong"}, "SGT": {8, "Asia/Singapore"}, "JST": {9, "Asia/Tokyo"}, "KST": {9, "Asia/Seoul"},
	"AWST": {8, "Australia/Perth"}, "ACST": {9.5, ""}, "ACDT": {10.5, "Australia/Adelaide"}, "AEST": {10, ""}, "AEDT": {11, "Australia/Sydney"},
	"NZST": {12, "Pacific/Auckland"}, "NZDT": {13, "Pacific/Auckland"}, "BRT": {-3, "America/Sao_Paulo"},
	"NST": {-3.5, "America/St_Johns"}, "NDT": {-2.5, "America/St_Johns"}, "ADT": {-3, "America/Halifax"},
	"EST": {-5, "America/New_York"}, "EDT": {-4, "America/New_York"}, "CDT": {-5, "America/Chicago"},
	"MST": {-7, ""}, "MDT": {-6, "America/Denver"}, "PST": {-8, "America/Los_Angeles"}, "PDT": {-7, "America/Los_Angeles"},
	"AKST": {-9, "America/Anchorage"}, "AKDT": {-8, "America/Anchorage"}, "HST": {-10, "Pacific/Honolulu"},
}

// ParseZone reads UTC, an offset such as +01:00 or UTC-5, or a name such as Europe/Berlin.
// An abbreviation such as CET stands for its region, in summer too.
func ParseZone(text string) (*time.Location, *decl.Problem) {
	if s, ok := scanMoment("00:00 " + text); ok && s.zone != nil && s.zoneName == "" && !s.dated {
		return s.zone, nil
	}
	name := cmp.Or(abbreviations[text].zone, text)
	if strings.Contains(name, "/") {
		if loaded, err := time.LoadLocation(name); err == nil {
			return loaded, nil
		}
	}
	return nil, &decl.Problem{What: quote(text) + " is not a zone", Hint: "write UTC, an offset such as +01:00, or a name such as Europe/Berlin"}
}

// IsNamed reports whether a zone is from the IANA database, so that its offset depends on the date.
func IsNamed(zone *time.Location) bool { return zone != nil && strings.Contains(zone.String(), "/") }

// headingZone returns the zone that the time column's heading names, or nil.
func (r *reader) headingZone(dateIsKnown bool) (*time.Location, *Problem) {
	heading := r.timeText(r.header)
	if m := zoneNamePattern().FindStringSubmatch(heading); m != nil {
		return parseZoneAt(r.header.line, m[1])
	}
	if m := utcHeading().FindStringSubmatch(heading); m != nil {
		zone, _ := ParseZone(m[1]) // nil if it is not a valid zone
		return zone, nil
	}
	for _, word := range strings.FieldsFunc(heading, func(r rune) bool { return strings.ContainsRune(" _()[]", r) }) {
		if a, ok := abbreviations[word]; a.zone != "" && dateIsKnown {
			return parseZoneAt(r.header.line, word)
		} else if ok {
			return time.FixedZone("", int(a.hours*3600)), nil
		}
	}
	return nil, nil
}

func parseZoneAt(line int, name string) (*time.Location, *Problem) {
	zone, problem := ParseZone(name)
	if problem != nil {
		return nil, &Problem{line, problem.What, problem.Hint}
	}
	return zone, nil
}

// resolveZones gives an offset to each cell whose abbreviation can be settled. It
// returns the zone that the cells name in place of an offset, if they do.
func (r *reader) resolveZones(cells []rawTimestamp) (*time.Location, *Problem) {
	if first := cells[0]; first.zone == nil && strings.Contains(first.zoneName, "/") {
		return parseZoneAt(r.body[0].line, first.zoneName)
	}
	names := map[string]bool{}
	for _, s := range cells {
		names[s.zoneName] = true
	}
	if len(names) == 1 && r.Zone != nil && !IsNamed(r.Zone) { // the option says what the one abbreviation means
		return nil, nil
	}
	offsets := r.abbreviationOffsets(names)
	for i, s := range cells {
		if s.zone == nil {
			cells[i].zone = offsets[s.zoneName]
		}
		if cells[i].zone != nil {
			cells[i].zoneName = ""
		}
	}
	return nil, nil
}

// abbreviationOffsets returns the offset of each abbreviation, given the names
// that a file uses. The meaning of CST is decided by the option, by the start's
// zone, or by a CDT in the same file.
func (r *reader) abbreviationOffsets(names map[string]bool) map[string]*time.Location {
	offsets := map[string]*time.Location{}
	var zones []*time.Location // each overrides those before it
	for name, a := range abbreviations {
		offsets[name] = time.FixedZone("", int(a.hours*3600))
	}
	for _, summer := range []string{"ADT", "CDT", "IDT"} {
		if names[summer] {
			zone, _ := ParseZone(summer) // it is in the table
			zones = append(zones, zone)
		}
	}
	if r.Start != nil && r.Zone == nil {
		zones = append(zones, r.Start.Time.Location())
	}
	for _, zone := range slices.DeleteFunc(append(zones, r.Zone), func(z *time.Location) bool { return !IsNamed(z) }) {
		for _, month := range []time.Month{time.January, time.July} {
			name, offset := time.Date(2026, month, 1, 0, 0, 0, 0, zone).Zone()
			offsets[name] = time.FixedZone("", offset)
		}
	}
	return offsets
}

// inZone turns readings of a zone's clock into instants. The order of each series'
// rows settles the hour that repeats when the clocks go back.
func (r *reader) inZone(times []time.Time, zone *time.Location) *Problem {
	wall, second := make([]time.Duration, len(times)), map[int]time.Time{}
	origin := times[0]
	for i, t := range times {
		wall[i] = t.Sub(origin)
		found := record.Instants(t, zone)
		if len(found) == 0 {
			return &Problem{r.body[i].line, fmt.Sprintf("there is no %s in %s, where the clocks go forward then", quote(r.timeText(r.body[i])), zone),
				"if the file's clock does not change, give its offset with zone, as in zone: +01:00; otherwise correct the row"}
		}
		times[i] = found[0]
		if len(found) > 1 {
			second[i] = found[1]
		}
	}
	if len(second) == 0 {
		return nil
	}
	labels, series := r.labels(wall), map[string][]int{}
	for i, label := range labels {
		series[label] = append(series[label], i)
	}
	for i, label := range labels {
		rows := series[label]
		if rows[0] != i { // each series once, in the file's order
			continue
		}
		later, unsettled := secondOccurrence(slices.Clone(rows), wall, second)
		if unsettled >= 0 {
			row := r.body[unsettled]
			return &Problem{row.line, fmt.Sprintf("%s happens twice in %s, and the order of the rows does not say which is meant", quote(r.timeText(row)), zone),
				"export the file in UTC or with offsets, or remove the rows of that hour"}
		}
		for _, n := range later {
			times[n] = second[n]
		}
	}
	return nil
}

// secondOccurrence returns the rows of a series that fall in the second occurrence
// of a repeated hour. If that cannot be determined, unsettled is a row of that
// hour. Otherwise it is -1.
func secondOccurrence(rows []int, wall []time.Duration, repeated map[int]time.Time) (later []int, unsettled int) {
	falls := 0
	for i := 1; i < len(rows); i++ {
		falls += cmp.Compare(wall[rows[i-1]], wall[rows[i]])
	}
	if falls > 0 { // the newest row is first
		slices.Reverse(rows)
	}
	isRepeated := func(i int) bool { return i < len(rows) && !repeated[rows[i]].IsZero() }
	for from := 0; from < len(rows); from++ {
		if !isRepeated(from) {
			continue
		}
		to := from + 1
		var turns []int // where the clock does not advance
		for ; isRepeated(to); to++ {
			if wall[rows[to]] <= wall[rows[to-1]] {
				turns = append(turns, to)
			}
		}
		switch begins, ends := from == 0, to == len(rows); {
		case len(turns) == 1:
			later = append(later, rows[turns[0]:to]...)
		case len(turns) == 0 && begins && !ends: // it leads up to the rows that follow
			later = append(later, rows[from:to]...)
		case len(turns) == 0 && ends && !begins: // it continues from the rows before
		default:
			return nil, rows[from]
		}
		from = to
	}
	return later, -1
}
