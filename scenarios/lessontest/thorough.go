//go:build thorough

package lessontest

// Thorough reports whether the tests should take their time.
const Thorough = true
