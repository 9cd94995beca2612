package decl

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Fold normalizes a name by removing case and separators, so that watchDelay,
// watch_delay and Watch-Delay are the same key.
func Fold(name string) string { return strings.Map(foldRune, name) }

// foldRune returns a rune in lower case, or -1 for a separator.
func foldRune(r rune) rune {
	if r == '_' || r == '-' || unicode.IsSpace(r) {
		return -1
	}
	return unicode.ToLower(r)
}

// nextFolded returns the first folded rune of a name, or -1 if there is none, and
// the rest of the name.
func nextFolded(name string) (r rune, rest string) {
	for name != "" {
		r, size := utf8.DecodeRuneInString(name)
		r, name = foldRune(r), name[size:]
		if r >= 0 {
			return r, name
		}
	}
	return -1, ""
}

// Same reports whether two names are equal after [Fold]. It stops at the first
// difference.
func Same(a, b string) bool {
	for a != b {
		var x, y rune
		x, a = nextFolded(a)
		y, b = nextFolded(b)
		if x != y {
			return false
		}
	}
	return true
}

// Names returns the name of each item.
func Names[T any](items []T, name func(T) string) []string {
	names := make([]string, len(items))
	for i := range items {
		names[i] = name(items[i])
	}
	return names
}

// SortByName sorts items in the order of a list of names. Items that are not in
// the list come last, in their original order.
func SortByName[T any](items []T, order []string, name func(T) string) []T {
	rank := func(t T) uint { return uint(slices.Index(order, name(t))) } // -1 becomes the largest
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(rank(a), rank(b)) })
	return items
}

// Index finds a name among names, preferring its exact spelling, or returns -1.
func Index(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	return slices.IndexFunc(names, func(n string) bool { return Same(n, name) })
}

// Nearest returns the name that a misspelling most likely means, or "".
func Nearest(typed string, names []string) string {
	typed = Fold(typed)
	if len(typed) > 100 {
		return ""
	}
	best, least := "", min(max(2, len(typed)/3), (len(typed)-1)/2)+1
	for _, name := range names {
		d := distance(typed, Fold(name))
		if d < least || d == least && best != "" && sharedStart(typed, Fold(name)) > sharedStart(typed, Fold(best)) {
			best, least = name, d
		}
	}
	if best != "" || len(typed) < 3 {
		return best
	}
	for _, name := range names {
		if folded := Fold(name); strings.Contains(folded, typed) || len(folded) > 3 && strings.Contains(typed, folded) {
			return name
		}
	}
	return ""
}

// distance counts the typing errors between two spellings. Two swapped letters, as
// in egde, count as one error.
func distance(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	if d == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b)))) {
		return 1
	}
	return d
}

// sharedStart returns the length of the common prefix. It breaks ties, because
// typing errors are more common late in a word.
func sharedStart(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// Suggest returns the hint for an unknown name: the nearest known name, or else
// all the choices.
func Suggest(typed string, names []string) string { return SuggestOr(typed, names, "use "+Or(names)) }

// SuggestOr is like [Suggest], but returns otherwise if no name is near.
func SuggestOr(typed string, names []string, otherwise string) string {
	if near := Nearest(typed, names); near != "" {
		return "did you mean " + near + "?"
	}
	return otherwise
}

// Or joins words as "a, b or c".
func Or(words []string) string { return join(words, " or ") }

// And joins words as "a, b and c".
func And(words []string) string { return join(words, " and ") }

func join(words []string, last string) string {
	if n := len(words) - 1; n > 0 {
		return strings.Join(words[:n], ", ") + last + words[n]
	}
	return strings.Join(words, "")
}
