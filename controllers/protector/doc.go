// Package protector keeps a finalizer on a cluster, and shows the ways to write an
// object that others write too.
//
// An update carries the resourceVersion that was read, and is refused if the object has
// changed since. The fix is to read again, because the same copy will always be refused. A
// merge patch carries no version and is never refused, which is safe for a field that has one
// writer. But it replaces a list as a whole, and the list of finalizers has many writers.
//
// This package is not a stable API.
package protector
