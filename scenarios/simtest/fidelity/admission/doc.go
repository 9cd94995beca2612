// Package admission compares the model's roles and its webhook with a real API server's RBAC and admission. It has
// only tests, under the build tag fidelity.
//
// This package is not a stable API.
package admission
