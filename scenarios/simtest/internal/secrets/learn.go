package secrets

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/yaml"
)

// minLine is the length of the shortest line of a value that is hidden by itself, as in a key that has been indented.
const minLine = 16

// AddSecret notes the values of a Secret, or of a patch to one, which is given as JSON.
func (m *Mask) AddSecret(document []byte) { m.sent = append(m.sent, document) }

// Include adds the Secrets of a trial that has ended. It only reads the other mask, so trials may share that.
func (m *Mask) Include(other *Mask) {
	if m.included != other {
		m.included, m.sent = other, append(m.sent, other.sent...)
	}
}

// Scan notes the values of each Secret whose manifest is within a JSON or YAML text, at any depth.
// An annotation may hold one whose values no stored Secret has.
func (m *Mask) Scan(text string) {
	m.catchUp()
	m.scan(text)
}

// Empty reports whether there is nothing to hide.
func (m *Mask) Empty() bool { return len(m.sent) == 0 && len(m.forms) == 0 }

func (m *Mask) catchUp() {
	if m.forms == nil {
		m.scanned, m.known = map[string]bool{}, map[string]bool{}
		m.standIns, m.forms, m.lengths = map[string]string{}, map[string]string{}, map[string][]int{}
	}
	for ; m.parsed < len(m.sent); m.parsed++ {
		var secret map[string]any
		if json.Unmarshal(m.sent[m.parsed], &secret) == nil {
			m.learnSecret(secret)
			m.walk(secret)
		}
	}
}

func (m *Mask) scan(text string) {
	if !strings.Contains(text, "Secret") || !strings.Contains(text, "kind") || m.scanned[text] {
		return
	}
	m.scanned[text] = true
	documents := yaml.NewYAMLOrJSONDecoder(strings.NewReader(text), len(text))
	for {
		var document any
		if documents.Decode(&document) != nil {
			return
		}
		m.walk(document)
	}
}

func (m *Mask) walk(value any) {
	switch value := value.(type) {
	case string:
		m.scan(value)
	case []any:
		for _, item := range value {
			m.walk(item)
		}
	case map[string]any:
		if value["kind"] == "Secret" {
			m.learnSecret(value)
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			m.walk(value[key])
		}
	}
}

func (m *Mask) learnSecret(secret map[string]any) {
	for _, field := range []string{"data", "stringData"} {
		values, _ := secret[field].(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(values)) {
			value, _ := values[key].(string)
			if number, is := values[key].(float64); is { // YAML without quotes
				value = strconv.FormatFloat(number, 'f', -1, 64)
			}
			decoded, err := base64.StdEncoding.DecodeString(value)
			if field == "data" && err == nil {
				value = string(decoded)
			}
			m.learn(value)
		}
	}
}

func (m *Mask) learn(value string) {
	if value == "" || m.known[value] {
		return
	}
	m.known[value] = true
	standIn := m.standIn(value)
	for _, form := range slices.Concat(encodings(value), encodings(strings.TrimSpace(value))) {
		m.addForm(form, standIn)
		if form != "" && len(form) < minSearched {
			m.addForm(`"`+form+`"`, `"`+standIn+`"`)
		}
	}
	for line := range strings.Lines(value) {
		line = strings.TrimSpace(line)
		if len(line) >= minLine {
			m.addForm(line, standIn)
		}
	}
	m.forms[value] = standIn // even if it is also a form of an earlier value
}

// encodings returns the ways in which a program commonly writes a value.
func encodings(value string) []string {
	if value == "" {
		return nil
	}
	raw := []byte(value)
	all := []string{value, base64.StdEncoding.EncodeToString(raw), url.QueryEscape(value), url.PathEscape(value), url.User(value).String()}
	if len(value) >= minSearched {
		all = append(all, base64.RawStdEncoding.EncodeToString(raw), base64.RawURLEncoding.EncodeToString(raw), hex.EncodeToString(raw))
		for _, verb := range []string{"%d", "%X", "% x"} {
			all = append(all, fmt.Sprintf(verb, raw))
		}
		all = append(all, strings.TrimPrefix(fmt.Sprintf("%#v", raw), "[]byte")) // within a map, the type is []uint8
	}
	for _, escape := range []func(string) string{escapeJSON, escapeGo} {
		all = append(all, escape(value), escape(escape(value)))
	}
	return all
}

func escapeJSON(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted[1 : len(quoted)-1])
}

func escapeGo(text string) string {
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

func (m *Mask) addForm(form, replacement string) {
	if m.forms[form] != "" {
		return
	}
	m.forms[form] = replacement
	if len(form) < minSearched {
		return
	}
	prefix := form[:minSearched]
	at, found := slices.BinarySearch(m.lengths[prefix], len(form))
	if !found {
		m.lengths[prefix] = slices.Insert(m.lengths[prefix], at, len(form))
	}
}
