// Package fidelity holds the suite that runs the same cases against the model and against the
// real thing, and fails where they disagree. It has only tests, a folder to each subject.
//
// Those that need a server have the build tag fidelity, and fail if it is missing. The script
// .ci/fidelity installs the servers and runs them all. docs/fidelity.md says what they check.
//
// This package is not a stable API.
package fidelity
