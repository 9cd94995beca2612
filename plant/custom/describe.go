package custom

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
)

// describeState returns the object's status.phase or status.state, if it has one.
func describeState(r api.Custom) string {
	if r.Terminating() {
		return "terminating"
	}
	status := r.Status.Fields()
	for _, key := range []string{"phase", "state"} {
		if text, _ := status[key].(string); text != "" {
			return formatName(text)
		}
	}
	return "exists"
}

// describeChange lists the fields that differ: "spec.size 1 → 2".
func describeChange(before, after api.Custom) string {
	changes := diff(nil, "spec", before.Spec.Fields(), after.Spec.Fields())
	return summarize(diff(changes, "status", before.Status.Fields(), after.Status.Fields()))
}

func diff(changes []string, path string, before, after any) []string {
	old, wasMap := before.(map[string]any)
	now, isMap := after.(map[string]any)
	switch {
	case reflect.DeepEqual(before, after):
	case isMap && (wasMap || before == nil && len(now) > 0):
		keys := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(now))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			changes = diff(changes, path+"."+formatName(key), old[key], now[key])
		}
	case before == nil:
		changes = append(changes, path+" = "+formatValue(after))
	case after == nil:
		changes = append(changes, path+" is removed")
	default:
		changes = append(changes, path+" "+formatValue(before)+" → "+formatValue(after))
	}
	return changes
}

// describePatch lists what a merge patch does: "spec.size is set to 2".
func describePatch(changes []string, prefix string, patch map[string]any) []string {
	for _, key := range slices.Sorted(maps.Keys(patch)) {
		path := prefix + formatName(key)
		switch value := patch[key].(type) {
		case map[string]any:
			if len(value) == 0 && prefix != "" {
				changes = append(changes, path+" is set to a map")
			}
			changes = describePatch(changes, path+".", value)
		case nil:
			changes = append(changes, path+" is removed")
		default:
			changes = append(changes, path+" is set to "+formatValue(value))
		}
	}
	return changes
}

func summarize(changes []string) string {
	const most = 3
	if len(changes) > most {
		changes = append(changes[:most-1:most-1], fmt.Sprintf("%d more fields change", len(changes)-most+1))
	}
	return decl.And(changes)
}

// formatName quotes a key or a word unless it is plain.
func formatName(name string) string {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-/.", r)
	}
	if name == "" || strings.ContainsFunc(name, odd) {
		name = strconv.Quote(name)
	}
	return truncate(name)
}

func formatValue(value any) string {
	if text, ok := value.(string); ok {
		return truncate(strconv.Quote(text))
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from a document
	return truncate(escapeUnprintable(strings.TrimSpace(text.String())))
}

// escapeUnprintable escapes the characters that JSON allows but a reader cannot see, such as a right-to-left override.
func escapeUnprintable(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if strconv.IsPrint(r) {
			escaped.WriteRune(r)
		} else {
			escaped.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return escaped.String()
}

func truncate(text string) string {
	const longest = 48
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return text
}
