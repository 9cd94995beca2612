package plots

// keep returns at most so many items, in their order. Those that pass the first test are served
// first, then those that pass the second, and so on.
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
