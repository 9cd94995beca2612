// Package sheet reads one time series from a CSV file, as Grafana, Prometheus
// exporters and spreadsheets save them.
//
// [Read] works in four steps: it splits the text into rows, finds the table among
// them, reads the time column, and reads the value column. Any ambiguity in a
// single cell (is 01/02 in January? is 1,234 above a thousand?) is decided once
// for the column, by the unambiguous cells. If there are none, and no option
// decides it, the error names the line, the value and the option.
//
// This package is not a stable API.
package sheet
