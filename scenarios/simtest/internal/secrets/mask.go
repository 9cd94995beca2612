package secrets

import (
	"encoding/base64"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// minSearched is the length of the shortest text that is looked for within another. A shorter one
	// would match by chance, and the text around the match would give the value away.
	minSearched = 4
	// minWithinWord is the length of the shortest that also matches within a longer word.
	minWithinWord = 6
)

// Mask knows one trial's values. The zero value knows none. It is not safe for concurrent use.
type Mask struct {
	// sent are the Secrets that the trial has written, as JSON. Most trials report nothing, so they are
	// parsed only when needed; parsed counts those that have been.
	sent   [][]byte
	parsed int
	// included is the last mask given to [Mask.Include].
	included *Mask
	// scanned are the texts that have been searched for manifests.
	scanned map[string]bool

	// standIns has the stand-in of each value, and known says which of those values are a Secret's.
	standIns map[string]string
	known    map[string]bool
	// forms has what replaces each way of writing a value. lengths has their lengths, in order, by their first bytes.
	forms   map[string]string
	lengths map[string][]int
}

// Whole returns the stand-in for all of a text. An empty text stays empty.
func (m *Mask) Whole(text string) string {
	m.catchUp()
	return m.standIn(text)
}

func (m *Mask) standIn(value string) string {
	if value != "" && m.standIns[value] == "" {
		m.standIns[value] = "[secret " + strconv.Itoa(len(m.standIns)+1) + "]"
	}
	return m.standIns[value]
}

// Data masks a string of a Secret's body, in which each value is in base64.
func (m *Mask) Data(text string) string {
	m.catchUp()
	value, err := base64.StdEncoding.DecodeString(text)
	if err == nil && m.known[string(value)] {
		return m.standIn(string(value))
	}
	return m.Text(text)
}

var base64Run = regexp.MustCompile(`[A-Za-z0-9+/]{8,}={0,2}`)

// Text replaces each value in a text.
func (m *Mask) Text(text string) string {
	m.catchUp()
	if len(m.forms) == 0 {
		return text
	}
	if replacement, is := m.forms[text]; is {
		return replacement
	}
	// A value that is encoded along with other text, as in basic authentication, has no one form.
	return base64Run.ReplaceAllStringFunc(m.replace(text), func(run string) string {
		decoded, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(run, "=")) // as much as is valid
		if m.replace(string(decoded)) == string(decoded) {
			return run
		}
		return m.standIn(string(decoded))
	})
}

func (m *Mask) replace(text string) string {
	var b strings.Builder
	copied := 0
	for at := 0; at+minSearched <= len(text); at++ {
		// A match that overlaps the one before is replaced too, or the rest of its value would show.
		if end := m.match(text, at); end > copied {
			b.WriteString(text[min(copied, at):at])
			b.WriteString(m.forms[text[at:end]])
			copied = end
		}
	}
	return b.String() + text[copied:]
}

// match returns the end of the longest form that begins at an index, or 0.
func (m *Mask) match(text string, at int) int {
	for _, length := range slices.Backward(m.lengths[text[at:at+minSearched]]) {
		end := at + length
		if end <= len(text) && m.forms[text[at:end]] != "" && (length >= minWithinWord || !splitsWord(text, at) && !splitsWord(text, end)) {
			return end
		}
	}
	return 0
}

func splitsWord(text string, at int) bool {
	alphanumeric := func(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
	return at > 0 && at < len(text) && alphanumeric(text[at-1]) && alphanumeric(text[at])
}

// jsonString matches a string in compact JSON, with the colon that follows it if it is a key.
var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*":?`)

// InJSON applies a mask to each string value of a compact document. Keys keep their text and their order.
func InJSON(document []byte, mask func(string) string) []byte {
	return jsonString.ReplaceAllFunc(document, func(literal []byte) []byte {
		var text string
		if json.Unmarshal(literal, &text) != nil { // it is a key
			return literal
		}
		masked := mask(text)
		if masked == text {
			return literal
		}
		encoded, _ := json.Marshal(masked) // a string always encodes
		return encoded
	})
}
