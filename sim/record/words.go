package record

import (
	"strings"
	"unicode"
)

// InWords writes a name in camel case as words. A run of capitals, such as API, stays as it is.
func InWords(name string) string {
	var words strings.Builder
	runes := []rune(strings.ReplaceAll(name, ".", " "))
	isUpper := func(i int) bool { return i >= 0 && i < len(runes) && unicode.IsUpper(runes[i]) }
	for i, r := range runes {
		if isUpper(i) && i > 0 && !isUpper(i-1) {
			words.WriteByte(' ')
		}
		if i > 0 && !isUpper(i-1) && !isUpper(i+1) {
			r = unicode.ToLower(r)
		}
		words.WriteRune(r)
	}
	return words.String()
}
