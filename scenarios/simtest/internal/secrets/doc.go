// Package secrets hides the values of a trial's Secrets, and copies of them, in what is reported.
//
// A value is shown as "[secret N]", where N counts the distinct values in the order in which the
// trial met them. So a reader can see that a value changed, or that two are equal. Unlike a hash,
// the number cannot be used to test a guess, and it is the same in each run even if the value is random.
//
// This package is not a stable API.
package secrets
