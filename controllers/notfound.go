package controllers

// failIfGone is a mistake. A key outlives its object, so the last pass of every
// cluster finds nothing. Returned as an error, that is retried for ever, at the
// longest backoff, and counts against the error rate.
func failIfGone(err error) error { return err }
