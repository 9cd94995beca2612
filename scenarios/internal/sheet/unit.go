package sheet

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/loopsim/loopsim/scenarios/internal/pattern"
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
	// period is the seconds that a [Frequency] counts over: 60 for rpm. It is part of scale.
	period float64
	// bits marks a unit that says bits only by the case of its b.
	bits bool
	// doubtful marks mb, which is millibits to Grafana and megabytes to most people. Its scale is for megabytes.
	doubtful bool
}

// The tables cover Grafana's formats for numbers, data, data rates, throughput and time.
var (
	// multiples stand alone or before a noun: 1.2 K, 3 Mil, 2 M req/s.
	multiples = map[string]float64{
		"k": 1e3, "K": 1e3, "M": 1e6, "Mil": 1e6, "G": 1e9, "Bil": 1e9, "Tri": 1e12, "Quadr": 1e15, "Quint": 1e18,
	}
	multipleWords = map[string]float64{"hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
	// nounMultiples mean bytes if no noun follows.
	nounMultiples = map[string]float64{"B": 1e9, "T": 1e12}
	// siPrefixes depend on their case. Micro has two code points and an ASCII spelling.
	siPrefixes = map[string]float64{
		"f": 1e-15, "p": 1e-12, "n": 1e-9, "µ": 1e-6, "μ": 1e-6, "u": 1e-6, "m": 1e-3,
		"k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "P": 1e15, "E": 1e18, "Z": 1e21, "Y": 1e24,
	}
	prefixWords = map[string]float64{
		"milli": 1e-3, "kilo": 1e3, "mega": 1e6, "giga": 1e9, "tera": 1e12, "peta": 1e15,
		"kibi": 1 << 10, "mebi": 1 << 20, "gibi": 1 << 30, "tebi": 1 << 40, "pebi": 1 << 50,
	}
	countedNouns = []string{
		"1", "count", "counts", "c", "op", "ops", "io", "req", "reqs", "request", "requests", "rd", "read", "reads", "wr", "write", "writes",
		"commit", "commits", "tx", "txn", "xact", "transactions", "rows", "queries", "conn", "conns", "connection", "connections",
		"pod", "pods", "keys", "evt", "evts", "events", "msg", "msgs", "messages", "rec", "records", "p", "packets",
	}
	// rateNames are the abbreviations for a number in some time, by the seconds in that time.
	rateNames = map[float64][]string{
		1:    {"tps", "qps", "rps", "wps", "cps", "eps", "mps", "pps", "iops", "reqps", "recps", "rowsps", "hz"},
		60:   {"tpm", "qpm", "rpm", "wpm", "cpm", "epm", "mpm", "opm", "reqpm", "recpm", "rowspm"},
		3600: {"tph", "qph", "rph"},
	}
	perWord  = pattern.Lazy(`(?i)(^|[ _-])per[ _-]`)
	dataUnit = pattern.Lazy(`^(\pL*?)((?i:bytes?|bits?|b))?$`)
)

// year is the length of a year in Grafana, in seconds.
const year = 365 * 24 * 3600

func parseUnit(text string) (unit, bool) {
	text = strings.TrimSpace(perWord().ReplaceAllString(text, "/"))
	switch lower := strings.ToLower(text); {
	case text == "":
		return unit{}, false
	case slices.Contains([]string{"%", "percent", "percentage", "pct", "0-100"}, lower):
		return unit{of: Percentage, scale: 1}, true
	case slices.Contains([]string{"ratio", "fraction", "share", "0-1", "0.0-1.0", "percentunit"}, lower):
		return unit{of: Percentage, scale: 100}, true
	case lower == "year" || lower == "years":
		return unit{of: Duration, scale: year}, true
	case strings.HasSuffix(text, "bps"):
		return parseRate(strings.TrimSuffix(text, "ps")+"it", "s")
	case strings.HasSuffix(text, "Bps"):
		return parseRate(strings.TrimSuffix(text, "ps"), "s")
	}
	if amount, per, ok := strings.Cut(text, "/"); ok {
		return parseRate(strings.TrimSpace(amount), strings.TrimSpace(per))
	}
	if scale, ok := countOf(text); ok {
		return unit{of: Count, scale: scale}, true
	}
	for period, names := range rateNames {
		if scale, ok := multipleOf(text, names); ok {
			return unit{of: Frequency, scale: scale / period, period: period}, true
		}
	}
	if !isLetters(text) {
		return unit{}, false
	}
	if d, problem := decl.ParseDuration("1" + text); problem == nil {
		return unit{of: Duration, scale: d.Seconds()}, true
	}
	return parseSize(text)
}

// parseTypedUnit reads a unit that a person typed, in a heading or an option.
// There a size in lower case, as in size_kb, is in bytes.
func parseTypedUnit(text string) (unit, bool) {
	u, ok := parseUnit(text)
	if u.of == Size && u.bits && text == strings.ToLower(text) {
		u.scale, u.bits = u.scale*8, false
	}
	return u, ok
}

func isLetters(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// multiple reads K, Mil or thousands.
func multiple(text string) (scale float64, ok bool) {
	scale = cmp.Or(multiples[text], multipleWords[strings.TrimSuffix(strings.ToLower(text), "s")])
	return scale, scale != 0
}

// countOf reads a multiple, a noun, or both: K, ops, K ops.
func countOf(text string) (scale float64, ok bool) {
	if scale, ok := multiple(text); ok {
		return scale, true
	}
	return multipleOf(text, countedNouns)
}

// multipleOf reads one of some nouns, with any multiple or prefix: ops, K ops, kops, mHz.
func multipleOf(text string, nouns []string) (scale float64, ok bool) {
	isNoun := func(word string) bool { return word != "P" && slices.Contains(nouns, strings.ToLower(word)) } // P is peta
	if isNoun(text) {
		return 1, true
	}
	if first, noun, found := strings.Cut(strings.Replace(text, " of ", " ", 1), " "); found {
		scale, _ = multiple(first)
		scale = cmp.Or(scale, nounMultiples[first])
		return scale, scale != 0 && isNoun(noun)
	}
	_, size := utf8.DecodeRuneInString(text)
	prefix, noun := text[:size], text[size:]
	// Grafana puts every prefix on these two. On other nouns, most prefixes would match ordinary words.
	takesAny := noun == "Hz" || noun == "p"
	scale = siPrefixes[prefix]
	return scale, scale != 0 && isNoun(noun) && (takesAny || len(noun) > 1 && strings.ContainsAny(prefix, "kKM"))
}

// parseSize reads a unit of bytes or bits: kB, Gi, mB, Mbit, megabytes.
func parseSize(text string) (unit, bool) {
	m := dataUnit().FindStringSubmatch(text)
	if m == nil {
		return unit{}, false
	}
	prefix, base := m[1], m[2]
	letter, binary := strings.CutSuffix(strings.ToUpper(prefix), "I")
	u := unit{of: Size, scale: 1, bits: base == "b"}
	switch power := strings.Index("KMGTPEZY", letter) + 1; {
	case binary && len(letter) == 1 && power > 0:
		u.scale = math.Pow(1024, float64(power))
		u.bits = u.bits && prefix != strings.ToLower(prefix)
	case base == "":
		return unit{}, false
	case prefix == "":
	case prefix == "m" && base != "B", prefix == "g", prefix == "t": // typed in lower case, as in mbit, mbytes and gb
		u.scale, u.bits, u.doubtful = siPrefixes[letter], false, text == "mb"
	default:
		u.scale = cmp.Or(siPrefixes[prefix], prefixWords[strings.ToLower(prefix)])
	}
	if u.bits || strings.HasPrefix(strings.ToLower(base), "bit") {
		u.scale /= 8
	}
	return u, u.scale != 0
}

// parsePeriod reads what follows the slash of a rate, as seconds: s, min, 5m.
func parsePeriod(per string) (seconds float64, ok bool) {
	if !startsWithDigit(per) {
		if !isLetters(per) || per == "M" { // M may be a month
			return 0, false
		}
		per = "1" + per
	}
	d, problem := decl.ParseDuration(per)
	return d.Seconds(), problem == nil && d > 0
}

func parseRate(amount, per string) (unit, bool) {
	seconds, ok := parsePeriod(per)
	if !ok {
		return unit{}, false
	}
	if scale, ok := countOf(cmp.Or(amount, "1")); ok {
		return unit{of: Frequency, scale: scale / seconds, period: seconds}, true
	}
	u, ok := parseSize(amount)
	u.of, u.scale = Rate, u.scale/seconds
	return u, ok
}

// isUnitLike reports whether what follows a number could be its unit, known or not.
func isUnitLike(text string) bool {
	if _, problem := decl.ParseDuration("1" + plainSpan(text)); problem == nil {
		return true
	}
	return len(text) <= len("thousand requests/second") && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !strings.ContainsRune("%/ ", r)
	})
}

// CheckUnit says what is wrong with a text as the unit of a quantity, if anything.
func CheckUnit(text string, q Quantity) *decl.Problem {
	u, ok := parseTypedUnit(text)
	if _, fits := u.in(q, 1); !ok || !fits {
		return &decl.Problem{What: quote(text) + " is not a unit of " + q.String(), Hint: "write one such as " + q.examples()}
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
