package sheet

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/loopsim/loopsim/scenarios/internal/pattern"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Moment is a time of day, with an optional date and zone.
type Moment struct {
	// Time is in the year 0 unless Dated, and in UTC unless Zoned.
	Time         time.Time
	Dated, Zoned bool
}

// ParseMoment reads a time of day, with or without a date and a zone.
func ParseMoment(text string) (Moment, *decl.Problem) {
	s, ok := scanMoment(strings.TrimSpace(strings.Map(plainRune, text)))
	unknown := &decl.Problem{What: quote(text) + " is not a time", Hint: "write one such as 14:00, 2026-12-18 14:00 or 2026-12-18T14:00:00+01:00"}
	if !ok || s.dated && !s.hasYear() {
		return Moment{}, unknown
	}
	var found []time.Time
	for _, order := range s.orders() {
		if t, valid := s.in(order, 0); valid {
			found = append(found, t)
		}
	}
	found = slices.CompactFunc(found, time.Time.Equal)
	switch {
	case len(found) == 0:
		return Moment{}, unknown
	case len(found) > 1:
		return Moment{}, &decl.Problem{What: quote(text) + " could be " + found[0].Format(longDate) + " or " + found[1].Format(longDate),
			Hint: "write the year first, as in " + found[0].Format("2006-01-02 15:04")}
	case s.zoneName != "":
		return inNamedZone(found[0], s)
	}
	return Moment{Time: found[0], Dated: s.dated, Zoned: s.zone != nil}, nil
}

// inNamedZone places a moment in the zone that it names.
func inNamedZone(t time.Time, s rawTimestamp) (Moment, *decl.Problem) {
	if !strings.Contains(s.zoneName, "/") {
		return Moment{}, &decl.Problem{What: "the zone " + s.zoneName + " has no single offset", Hint: "write UTC, an offset such as +01:00 or a name such as Europe/Berlin, or leave the zone out"}
	}
	zone, problem := ParseZone(s.zoneName)
	switch {
	case problem != nil:
		return Moment{}, problem
	case !s.dated:
		return Moment{}, &decl.Problem{What: "the offset of " + s.zoneName + " depends on the date", Hint: "add the date, as in 2026-12-18 14:00 " + s.zoneName}
	case s.zone == nil:
		t, problem = record.OnlyInstant(t, zone)
	}
	return Moment{Time: t.In(zone), Dated: true, Zoned: true}, problem
}

// AtOffset returns the moment with its zone's offset in place of the zone's name.
func (m Moment) AtOffset() Moment {
	_, offset := m.Time.Zone()
	m.Time = m.Time.In(time.FixedZone("", offset))
	return m
}

const longDate = "2 January 2006"

// String writes a moment as [ParseMoment] reads it.
func (m Moment) String() string {
	layout := "15:04"
	if m.Time.Second() != 0 || m.Time.Nanosecond() != 0 {
		layout += ":05.999999999"
	}
	if m.Dated {
		layout = "2006-01-02 " + layout
	}
	if m.Zoned {
		layout += "Z07:00"
	}
	if zone := m.Time.Location(); IsNamed(zone) {
		return m.Time.Format(layout) + " " + zone.String()
	}
	return m.Time.Format(layout)
}

// rawTimestamp is the parts of a timestamp as a cell has them, before the order of
// its date is known.
type rawTimestamp struct {
	dated, clocked bool
	// numbers are the numbers of the date as written, and mark is the separator
	// between them.
	numbers []string
	mark    byte
	// month is zero unless the cell gives the month by name.
	month time.Month
	clock time.Duration
	zone  *time.Location
	// zoneName is a name such as Europe/Berlin or, if there is no offset, an abbreviation such as CST.
	zoneName string
}

var (
	clockPattern = pattern.Lazy(`(?i)(?:^|[^\d])(\d{1,2})(?::(\d\d)(?::(\d\d)(?:[.,](\d{1,9})\d*)?)?\s*(?:([ap])\.?\s?m\b\.?)?|\s*([ap])\.?m\b\.?)`)
	zonePattern  = pattern.Lazy(`^\s*((?i:z|utc|gmt)\b)?\s*(?:([+-])(\d\d?):?(\d\d)?\b)?\s*(\(?(?:[A-Z]{2,4}T|UTC|MSK)\b\)?)?\s*(?:\(.*\)$|\[.*\]$|(?i:uhr)$)?`)
	// These two are rewritten with colons: 20261218T140500Z, and 18.12.2026 14.05.
	compactPattern = pattern.Lazy(`^(20\d\d)([01]\d)([0-3]\d)[T _-]?([0-2]\d)([0-5]\d)([0-5]\d)?(Z|[+-]\d{4})?$`)
	dottedPattern  = pattern.Lazy(`^(\d+[./-]\d+[./-]\d+[ T]\d\d?)\.(\d\d)(?:\.(\d\d))?$`)
	datePattern    = pattern.Lazy(`^\d{1,4}(?:-\d\d?-|/\d\d?/|\. ?\d\d?\. ?)\d{1,4}\.?$`)
	ordinalPattern = pattern.Lazy(`^(\d\d?)(?:st|nd|rd|th)$`)
)

func scanMoment(cell string) (rawTimestamp, bool) {
	var s rawTimestamp
	if len(cell) > 100 || !strings.ContainsFunc(cell, isDigit) {
		return s, false
	}
	if m := compactPattern().FindStringSubmatch(cell); m != nil {
		cell = m[1] + "-" + m[2] + "-" + m[3] + " " + m[4] + ":" + m[5] + ":" + (m[6] + "00")[:2] + m[7]
	} else if m := dottedPattern().FindStringSubmatch(cell); m != nil {
		cell = m[1] + ":" + m[2] + ":" + (m[3] + "00")[:2]
	}
	date := cell
	if at := clockPattern().FindStringSubmatchIndex(cell); at != nil {
		part := func(i int) string { return cell[max(at[2*i], 0):max(at[2*i+1], 0)] }
		rest, zoned := s.cutZone(cell[at[1]:])
		valid := s.setClock(part(1), part(2), part(3), part(4), strings.ToLower(part(5)+part(6)))
		if !zoned || !valid {
			return s, false
		}
		date = cell[:at[2]] + " " + rest
	}
	date = strings.TrimSpace(date)
	if date == "" {
		return s, s.clocked
	}
	ok := s.setDate(date) && (s.clocked || s.month != 0 || datePattern().MatchString(date))
	return s, ok
}

// atoi reads digits that a pattern has matched. It returns zero for "".
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func (s *rawTimestamp) setClock(hours, minutes, seconds, fraction, half string) bool {
	h, m, sec := atoi(hours), atoi(minutes), atoi(seconds)
	if half != "" {
		if h > 12 {
			return false
		}
		h %= 12
		if half == "p" {
			h += 12
		}
	}
	s.clocked = true
	s.clock = time.Duration(h*3600+m*60+sec)*time.Second + time.Duration(atoi((fraction + "000000000")[:9]))
	return m < 60 && sec <= 60
}

func (s *rawTimestamp) cutZone(text string) (rest string, ok bool) {
	if name := zoneNamePattern().FindStringSubmatch(text); name != nil {
		s.zoneName, text = name[1], strings.Replace(text, name[0], "", 1)
	}
	m := zonePattern().FindStringSubmatch(text)
	hours, minutes := atoi(m[3]), atoi(m[4])
	switch offset := hours*3600 + minutes*60; {
	case m[2] == "-":
		s.zone = time.FixedZone("", -offset)
	case m[2] == "+":
		s.zone = time.FixedZone("", offset)
	case m[1] != "":
		s.zone = time.UTC
	case strings.Trim(m[5], "()") == "UTC":
		s.zone = time.UTC
	case s.zoneName == "":
		s.zoneName = strings.Trim(m[5], "()")
	}
	return text[len(m[0]):], hours <= 14 && minutes < 60
}

func (s *rawTimestamp) setDate(text string) bool {
	if i := strings.IndexAny(text, "./-"); i >= 0 {
		s.mark = text[i]
	}
	for _, word := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !isDigit(r) }) {
		if startsWithDigit(word) {
			word = strings.TrimSuffix(ordinalPattern().ReplaceAllString(word, "$1"), "t")
		}
		switch month := monthNamed(word); {
		case len(word) <= len("2026") && strings.TrimFunc(word, isDigit) == "":
			s.numbers = append(s.numbers, word)
		case month != 0 && s.month == 0:
			s.month = month
		case !isFiller(word):
			return false
		}
	}
	s.dated = true
	parts := len(s.numbers) + min(int(s.month), 1)
	return parts == 3 || parts == 2 && !slices.ContainsFunc(s.numbers, func(n string) bool { return len(n) > 2 })
}

func abbreviates(word, name string) bool {
	return len(word) >= 3 && strings.HasPrefix(strings.ToLower(name), word)
}

func monthNamed(word string) time.Month {
	for m := time.January; m <= time.December; m++ {
		if abbreviates(word, m.String()) {
			return m
		}
	}
	return 0
}

func isFiller(word string) bool {
	for d := time.Sunday; d <= time.Saturday; d++ {
		if abbreviates(word, d.String()) {
			return true
		}
	}
	return word == "t" || word == "at" || word == "of"
}
