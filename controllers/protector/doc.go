// Package protector keeps a finalizer on a cluster, and shows the ways to write an
// object that others write too.
//
// An update carries the resourceVersion that it was read at, and is refused if the
// object has moved on. The cure for that is to read again: the same copy will be
// refused for ever. A merge patch carries no version and is never refused, which
// is safe for a field that has one writer. But it replaces a list whole, and the
// finalizers are a list with many writers.
//
// This package is not a stable API.
package protector
