// Package processes is the part that watches a controller's own processes: which of them
// are acting, and how long their rate limit makes them wait.
//
// This package is not a stable API.
package processes
