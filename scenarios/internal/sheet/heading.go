package sheet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/scenarios/internal/pattern"
)

// headingUnit is what a heading says about the unit of its numbers.
type headingUnit struct {
	unit
	found bool
	// bracketed marks a unit in brackets, which is certainly meant as a unit.
	bracketed bool
	// unknown is a text in brackets that looks like a unit, and is not understood.
	unknown string
	// unknownRate is an unknown unit outside brackets. It matters only if a rate is
	// being read.
	unknownRate string
}

var (
	bracketed = pattern.Lazy(`[(\[]([^()\[\]]*)[)\]]\s*$`)
	// parenthetical matches brackets that end the heading or follow a space, unlike a
	// function's arguments.
	parenthetical = pattern.Lazy(`(?:^|\s)[(\[]([^()\[\]]*)[)\]]|[(\[]([^()\[\]]*)[)\]]\s*$`)
	labelSet      = pattern.Lazy(`\{.*\}`)
	camelPer      = pattern.Lazy(`([a-z])Per([A-Z\d])`)
	spacedSlash   = pattern.Lazy(`\s*/\s*(\d*)\s*`)
	// These queries give a count per some period other than a second.
	rescaledQuery = pattern.Lazy(`\b(?:increase|delta|count_over_time)\(|\*\s*(?:60|3600|86400)\b|\b(?:60|3600|86400)\s*\*`)
	unknownPeriod = pattern.Lazy(`(?i)^\d* ?(?:m|mo|mon|mth|months?|y|yr|years?|wk|fortnights?|quarters?|intervals?|scrapes?|ticks?|samples?)$`)
	// These may give the time that a number counts over, or only how often it was sampled: hourly, (5m).
	periodWord = pattern.Lazy(`(?i)(?:^|[^a-z])(hourly|daily|weekly|monthly|yearly)(?:$|[^a-z])`)
	// rateWord marks a heading in which such a time is the window of an average.
	rateWord = pattern.Lazy(`(?i)(?:^|[^a-z])i?rate`)
	// bareRate is an abbreviated rate of requests that no table has, such as rpd.
	bareRate = pattern.Lazy(`(?i)^(?:r|q|t|req)p[dwy]$`)
	// unitShape has abbreviated rates, scale factors, and sizes with an unknown prefix.
	unitShape = pattern.Lazy(`^(?:(?i:[a-z]{1,3}p[smhd])|[x×*] ?\d[\d,.]*|10\^\d+|1e\d+|'?1?,?000s?|\pL{1,2}i?B|(?i:dozens?|lakhs?|crores?|milli\w+|micro(?:s|cores)))$`)
	// notUnits are names that have the shape of a unit.
	notUnits = []string{"apps", "https", "fpm", "npm", "apm", "maps", "ips", "vps", "ups", "gps", "steps", "drops", "shops", "db", "lb", "alb", "elb", "nlb", "pdb", "web"}
	// otherUnits are units of quantities that loopsim never reads.
	otherUnits = []string{
		"°C", "°F", "°", "%H", "‰", "dB", "W", "kW", "mW", "Wh", "kWh", "V", "mV", "mA", "Pa", "hPa", "kPa", "psi", "px", "FLOPS",
		"m", "km", "mm", "cm", "ft", "mi", "kg", "mg", "L", "mL", "gal", "rad", "H", "kH", "MH", "GH", "$", "€", "£", "cores",
	}
)

// readHeading finds the unit in a heading: "used (GiB)", "lag ms", pg_database_size_bytes{…},
// "Requests per minute (thousands)".
func readHeading(heading string) headingUnit {
	heading = strings.TrimSpace(labelSet().ReplaceAllString(heading, ""))
	h := unitInWords(strings.TrimSpace(parenthetical().ReplaceAllString(heading, "")))
	h.unknownRate = cmp.Or(h.unknownRate, strings.TrimSuffix(rescaledQuery().FindString(heading), "("))
	for _, m := range parenthetical().FindAllStringSubmatch(heading, -1) {
		for text := range strings.SplitSeq(m[1]+m[2], ", ") {
			h.addParenthetical(strings.TrimSpace(text))
		}
	}
	if h.of != Frequency && h.of != Rate && !rateWord().MatchString(heading) {
		h.unknownRate = cmp.Or(h.unknownRate, doubtfulPeriod(heading))
	}
	return h
}

// doubtfulPeriod returns a length of time that a heading has without "per", as in "Hourly requests" and "Requests (5m)".
func doubtfulPeriod(heading string) string {
	if m := periodWord().FindStringSubmatch(heading); m != nil {
		return m[1]
	}
	for _, m := range parenthetical().FindAllStringSubmatch(heading, -1) {
		text := strings.TrimSpace(m[1] + m[2])
		if seconds, ok := parsePeriod(text); ok && startsWithDigit(text) && seconds != 1 {
			return text
		}
	}
	return ""
}

func (h *headingUnit) addParenthetical(text string) {
	u, ok := parseTypedUnit(strings.TrimPrefix(text, "in "))
	if inner := unitInWords(text); !ok && (inner.of == Frequency || inner.of == Rate) { // (avg req/min), (inserts/min)
		u, ok = inner.unit, true
	}
	switch {
	case !ok && looksLikeAUnit(text):
		h.unknown = text
	case !ok:
	case u.of == Count && h.found && h.of != Count: // requests/min (thousands)
		h.scale *= u.scale
	case u.of == Count:
		h.unit, h.found, h.bracketed = u, true, true
	default:
		if h.found && h.of == Count { // thousands (per minute)
			u.scale *= h.scale
		}
		h.unit, h.found, h.bracketed, h.unknownRate = u, true, true, ""
	}
}

// unitInWords finds a unit outside brackets. Any unit may end the text, and a rate may be anywhere in it.
func unitInWords(text string) (h headingUnit) {
	if strings.HasPrefix(text, "%") || strings.HasSuffix(text, "%") {
		return headingUnit{unit: unit{of: Percentage, scale: 1}, found: true, bracketed: true}
	}
	if strings.ContainsAny(text, "(*") { // a query's unit is not that of its last metric
		return h
	}
	isDivision := strings.Contains(text, " / ")
	text = perWord().ReplaceAllString(camelPer().ReplaceAllString(text, "$1/$2"), "/")
	words := strings.FieldsFunc(spacedSlash().ReplaceAllString(text, "/$1"), func(r rune) bool { return strings.ContainsRune(" _,:", r) })
	for i, word := range slices.Backward(words) {
		if u, ok := rateInWord(word); ok {
			u.scale *= multipleAtEnd(words[:i])
			if h.found && h.of == Count { // rpm in thousands
				u.scale *= h.scale
			}
			return headingUnit{unit: u, found: true}
		}
		if strings.Contains(word, "/") && looksLikeAUnit(word) || bareRate().MatchString(word) {
			h.unknownRate = word
		}
		if i == len(words)-1 && !isDivision && (len(word) > 1 || word == "s") { // the b of "node b" is not bytes
			u, ok := parseTypedUnit(word)
			if ok && u.of != Count {
				return headingUnit{unit: u, found: true}
			} else if ok {
				h.unit, h.found = u, true
			}
		}
	}
	return h
}

// multipleAtEnd reads the words before a rate, as in K req/min and thousands of requests/min. With no multiple, it is 1.
func multipleAtEnd(words []string) float64 {
	if len(words) > 1 && words[len(words)-1] == "of" {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return 1
	}
	scale, _ := multiple(words[len(words)-1])
	return cmp.Or(scale, 1)
}

// rateInWord reads rpm, web-rpm and MB/s, and takes any other noun before a slash for a thing that is counted.
func rateInWord(word string) (unit, bool) {
	amount, per, hasSlash := strings.Cut(word, "/")
	if !hasSlash {
		word = word[strings.LastIndexAny(word, "-.")+1:]
	}
	if u, ok := parseUnit(word); ok {
		return u, u.of == Frequency || u.of == Rate
	}
	if !hasSlash || looksLikeAUnit(amount) || isMilliOrMega(amount) {
		return unit{}, false
	}
	return parseRate("", per)
}

// isMilliOrMega reports whether a noun has a small m in front, as in mreq, which people use for both.
func isMilliOrMega(amount string) bool {
	noun, hasM := strings.CutPrefix(amount, "m")
	return hasM && len(noun) > 1 && slices.Contains(countedNouns, noun)
}

// looksLikeAUnit reports whether text is a unit, known or not, and not a label
// such as prod, db-0 or default/web.
func looksLikeAUnit(text string) bool {
	amount, per, isRate := strings.Cut(perWord().ReplaceAllString(text, "/"), "/")
	amount, per = strings.TrimSpace(amount), strings.TrimSpace(per)
	if !isRate {
		return slices.Contains(otherUnits, text) || unitShape().MatchString(text) && !slices.Contains(notUnits, strings.ToLower(text))
	}
	_, knownAmount := parseUnit(amount)
	_, knownPeriod := parsePeriod(per)
	_, isCountToo := countOf(per) // reads/writes
	isPodName := strings.EqualFold(amount, "pod")
	return knownPeriod || unknownPeriod().MatchString(per) || knownAmount && !isPodName && (!isCountToo || strings.EqualFold(per, "pod"))
}
