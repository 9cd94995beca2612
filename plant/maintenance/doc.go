// Package maintenance has two parts. [Part] is cordons, drains and PodDisruptionBudgets, and [ZonesPart] is the loss
// of a zone. The scheduler, the eviction API and the drain itself are in package nodes. This package declares their
// options and actions, keeps the budgets of plant/api, and observes the drains.
//
// This package is not a stable API.
package maintenance
