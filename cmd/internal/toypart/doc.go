// Package toypart has only tests. They define a part of the plant that nothing else knows,
// add it to the list, and check that every command and viewer shows it.
//
// This package is not a stable API.
package toypart
