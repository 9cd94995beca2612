package tui

import (
	"regexp"
	"testing"
)

// FuzzRecording gives a value to every key of some name in a recording, and then another to one
// place. Changes to the bytes at large would seldom get past the JSON.
func FuzzRecording(f *testing.F) {
	var saved [][]byte
	for _, d := range damageable {
		saved = append(saved, encoded(f, runOf(f, d.scenario)))
	}
	f.Add(uint8(0), "value", "2000000000", uint16(0), "")
	f.Add(uint8(1), "", "", uint16(40), "-1e300")
	f.Add(uint8(3), "position", "2000000000", uint16(900), `"done"`)
	f.Add(uint8(4), "after", "-1", uint16(7), "null")
	values := regexp.MustCompile(`"(\w+)":\[?(-?[0-9][0-9.e+-]*|"[^"\\]*"|true|false|null)`)
	f.Fuzz(func(t *testing.T, which uint8, key, value string, place uint16, other string) {
		original := saved[int(which)%len(saved)]
		found := values.FindAllSubmatchIndex(original, -1)
		var data []byte
		end := 0
		for i, m := range found {
			if i == int(place)%len(found) && other != "" {
				data, end = append(append(data, original[end:m[4]]...), other...), m[5]
			} else if string(original[m[2]:m[3]]) == key {
				data, end = append(append(data, original[end:m[4]]...), value...), m[5]
			}
		}
		viewEveryWay(t, append(data, original[end:]...))
	})
}
