// Package admission compares the model's roles and its webhook with a real API server's RBAC and admission. It has
// only tests, under the build tag fidelity.
//
// # What is compared
//
// For the lessons' model, the tests compare what seven rules allow, for each verb on Pods and on their status. They
// check that an open watch outlives its permission. For nine webhooks that drop connections or never answer, they
// compare which of five calls fail, with what error, and that the server waits for the timeout.
//
// Simtest reads real roles and webhook configurations. For eight roles, the tests compare which of 16 calls are
// forbidden, and the whole message. For five webhooks, they compare each review that is sent, in order, and each
// write's answer: patches, reinvocation, selectors, subresources, dry runs, denials and both failure policies.
//
// This package is not a stable API.
package admission
