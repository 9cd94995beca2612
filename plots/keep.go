package plots

// keep returns at most the given number of items, in their original order. Items that pass the first test are chosen
// first, then items that pass the second test, and so on.
func keep[T any](items []T, most int, tests ...func(T) bool) (kept []T) {
	chosen := make([]bool, len(items))
	for _, passes := range append(tests, func(T) bool { return true }) {
		for i, item := range items {
			if most > 0 && !chosen[i] && passes(item) {
				chosen[i], most = true, most-1
			}
		}
	}
	for i, item := range items {
		if chosen[i] {
			kept = append(kept, item)
		}
	}
	return kept
}
