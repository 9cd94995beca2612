// Package browsertest drives Chromium for the tests that have the browser tag.
//
// This package is not a stable API.
package browsertest
