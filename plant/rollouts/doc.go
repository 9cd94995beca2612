// Package rollouts is the part that gives the Pods an image, and watches how a new one replaces the old.
//
// This package is not a stable API.
package rollouts
