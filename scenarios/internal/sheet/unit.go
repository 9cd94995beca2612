package sheet

import (
	"slices"
	"strings"
	"unicode"

	"github.com/loopsim/loopsim/sim/decl"
)

// Quantity is what a series measures.
type Quantity int

// The quantities, and the units that their values come in.
const (
	Count      Quantity = iota
	Frequency           // a second
	Size                // bytes
	Rate                // bytes a second
	Duration            // seconds
	Percentage          // 100 for the whole
	Share               // 1 for the whole
	Level               // any number, of either sign
)

func (q Quantity) String() string {
	return [...]string{"a count", "a number a second", "a size", "bytes over a time", "a length of time", "a percentage", "a share", "a plain number"}[q]
}

// Unit returns the unit that a quantity's values come in, as a file would name it.
func (q Quantity) Unit() string {
	return [...]string{"count", "/s", "B", "B/s", "s", "%", "ratio", "1"}[q]
}

// examples are units that a quantity may be given in.
func (q Quantity) examples() string {
	return [...]string{"1 or K", "/s or /min", "B, MB or GiB", "B/s, kB/s or MiB/s", "s or ms", "percent or ratio", "ratio or percent", "1 or K"}[q]
}

// unit is what a number is multiplied by to give a quantity. A [Share] is a
// [Percentage] with a scale of 100.
type unit struct {
	of    Quantity
	scale float64
	// bits marks a unit that says bits only by the case of its b.
	bits bool
}

var (
	// Grafana writes large counts as 1.2 K and 3 Mil.
	multiples = map[string]float64{
		"k": 1e3, "K": 1e3, "thousand": 1e3, "thousands": 1e3, "M": 1e6, "Mil": 1e6, "million": 1e6, "millions": 1e6, "G": 1e9, "Bil": 1e9,
	}
	things = []string{
		"1", "count", "c", "op", "ops", "io", "req", "reqs", "requests", "wr", "write", "writes", "commit", "commits", "tx", "txn", "xact",
		"transactions", "rows", "queries", "conn", "conns", "connection", "connections", "pod", "pods", "keys",
	}
	everySecond = []string{"tps", "qps", "rps", "wps", "cps", "iops", "hz"}
	perWord     = pattern(`(?i)(^|[ _])per[ _]`)
	bitRate     = pattern(`^([kKMGT]i?)?(b|[bB]its?)$`)
	bracketed   = pattern(`[(\[]([^()\[\]]*)[)\]]\s*$`)
	labelSet    = pattern(`\{.*\}`)
)

func parseUnit(text string) (unit, bool) {
	text = strings.TrimSpace(perWord().ReplaceAllString(text, "/"))
	switch lower := strings.ToLower(text); {
	case text == "":
		return unit{}, false
	case slices.Contains([]string{"%", "percent", "percentage", "pct", "0-100"}, lower):
		return unit{of: Percentage, scale: 1}, true
	case slices.Contains([]string{"ratio", "fraction", "share", "0-1"}, lower):
		return unit{of: Percentage, scale: 100}, true
	case strings.HasSuffix(text, "bps"):
		return parseRate(strings.TrimSuffix(text, "ps")+"it", "s")
	case strings.HasSuffix(text, "Bps"):
		return parseRate(strings.TrimSuffix(text, "ps"), "s")
	}
	if amount, per, ok := strings.Cut(text, "/"); ok {
		return parseRate(strings.TrimSpace(amount), strings.TrimSpace(per))
	}
	if scale, ok := countOf(text, things); ok {
		return unit{of: Count, scale: scale}, true
	}
	if scale, ok := countOf(text, everySecond); ok {
		return unit{of: Frequency, scale: scale}, true
	}
	if !isLetters(text) {
		return unit{}, false
	}
	if d, problem := decl.ParseDuration("1" + text); problem == nil {
		return unit{of: Duration, scale: d.Seconds()}, true
	}
	bytes, problem := decl.ParseSize("1" + text)
	return unit{of: Size, scale: bytes}, problem == nil
}

func isLetters(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// countOf reads a multiple, one of some nouns, or both: K, ops, K ops.
func countOf(text string, nouns []string) (scale float64, ok bool) {
	if scale, ok := multiples[text]; ok || slices.Contains(nouns, strings.ToLower(text)) {
		return max(scale, 1), true
	}
	first, noun, _ := strings.Cut(text, " ")
	scale, ok = multiples[first]
	return scale, ok && slices.Contains(nouns, strings.ToLower(noun))
}

func parseRate(amount, per string) (unit, bool) {
	d, problem := decl.ParseDuration("1" + per)
	if problem != nil || !isLetters(per) {
		return unit{}, false
	}
	if scale, ok := countOf(amount, things); ok || amount == "" {
		return unit{of: Frequency, scale: max(scale, 1) / d.Seconds()}, true
	}
	u, share := unit{of: Rate}, 1.0
	if m := bitRate().FindStringSubmatch(amount); m != nil { // ParseRate reads Mb/s as MB/s
		amount, share, u.bits = m[1]+"B", 1.0/8, m[2] == "b"
	}
	rate, problem := decl.ParseRate("1" + amount + "/" + per)
	u.scale = rate * share
	return u, problem == nil && isLetters(amount)
}

// isUnitLike reports whether what follows a number could be its unit, known or not.
func isUnitLike(text string) bool {
	if _, problem := decl.ParseDuration("1" + text); problem == nil {
		return true
	}
	return len(text) <= len("thousand requests/second") && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !strings.ContainsRune("%/ ", r)
	})
}

// headingUnit returns the unit that a heading ends in: "used (GiB)", "lag ms",
// pg_database_size_bytes{…}. It is firm if it stands in brackets.
func headingUnit(heading string) (u unit, firm, ok bool) {
	heading = strings.TrimSpace(labelSet().ReplaceAllString(heading, ""))
	if m := bracketed().FindStringSubmatch(heading); m != nil {
		if u, ok := parseUnit(strings.TrimPrefix(m[1], "in ")); ok {
			return u, true, true
		}
		heading = bareHeading(heading)
	}
	if strings.HasPrefix(heading, "%") || strings.HasSuffix(heading, "%") {
		return unit{of: Percentage, scale: 1}, true, true
	}
	if strings.ContainsAny(heading, "(*") || strings.Contains(heading, " / ") { // a query's unit is not that of its last metric
		return unit{}, false, false
	}
	words := strings.FieldsFunc(perWord().ReplaceAllString(heading, "/"), func(r rune) bool { return strings.ContainsRune(" _,", r) })
	if len(words) == 0 {
		return unit{}, false, false
	}
	last := words[len(words)-1]
	if u, ok := parseUnit(last); ok && (len(last) > 1 || last == "s") { // the b of "node b" is not bytes
		return u, false, true
	}
	if _, per, found := strings.Cut(last, "/"); found { // inserts/min
		u, ok = parseRate("", per)
	}
	return u, false, ok
}

// CheckUnit says what is wrong with a text as the unit of a quantity, if anything.
func CheckUnit(text string, q Quantity) *decl.Problem {
	u, ok := parseUnit(text)
	if _, fits := u.in(q, 1); !ok || !fits {
		return &decl.Problem{What: quote(text) + " is not a unit of " + q.String(), Cure: "write one such as " + q.examples()}
	}
	return nil
}

// in returns what a number in this unit is multiplied by to give a quantity.
// A size is a share of the capacity, unless that is zero.
func (u unit) in(q Quantity, capacity float64) (scale float64, fits bool) {
	switch {
	case u.of == q, u.of == Count && (q == Frequency || q == Level):
		return u.scale, true
	case q == Share:
		scale, fits = u.in(Percentage, capacity)
		return scale / 100, fits
	case u.of == Size && q == Percentage && capacity > 0:
		return u.scale / capacity * 100, true
	}
	return 0, false
}
