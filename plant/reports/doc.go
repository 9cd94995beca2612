// Package reports is the part that compares the count of ready Pods in each cluster's status with the truth.
//
// This package is not a stable API.
package reports
