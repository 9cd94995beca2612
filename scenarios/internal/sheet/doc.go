// Package sheet reads one time series from a CSV file, as Grafana, Prometheus
// exporters and spreadsheets save them.
//
// [Read] works in four steps: it splits the text into rows, finds the table among
// them, reads the time column, and reads the value column. Any ambiguity in a
// single cell (is 01/02 in January? is 1,234 above a thousand?) is decided once
// for the column, by the unambiguous cells. If there are none, and no option
// decides it, the error names the line, the value and the option.
//
// # Ambiguous cells
//
// What one cell leaves open is settled by the others. If none can, loopsim names the line and the option:
//
// Left open:
//   - Several columns or series, and none named as the key is: column, series.
//   - 01/02/2026, unless the date of start settles it. With dots the day is first: dates.
//   - 1,234; and 1.234, unless commas separate the cells: decimal.
//   - Plain numbers for a size, a rate of bytes or a time; percentages that are all 1.5 or less; 72G, which may be GB
//     or GiB; mb/s, which may be millibits or megabytes: unit.
//   - A heading with a unit that is not known, such as (req/month), or, for a rate, with increase(…), kb/s, or a
//     period and no "per", as in Hourly requests and Requests (5m). A label such as (prod) is not a unit: unit.
//   - CST or IST, where the clocks change: zone.
//   - A metric such as xact_commit that only rises, which may be a counter and not a rate: unit.
//   - Sizes for a percentage. After a resize no one capacity is right, so observe diskUsed: capacity.
//   - Whole numbers that could be a spreadsheet's dates: times.
//   - Local times with no zone, whose even spacing is off by an hour where some region's clocks change: a zone in
//     start, or zone.
//
// These are read, with a warning: times that are plain numbers, as seconds; Unix times with a start that has no zone,
// in UTC; and Mb and Mb/s, as bits. Otherwise whichever of the file and start names no zone is on the other's clock,
// unless zone says. Without start, each file of clock times counts from its earliest row. Two that overlap and begin
// at different times need a start.
//
// In a named zone, the order of a series' rows settles the hour that repeats when the clocks go back. If it cannot, or
// a row is in the hour that is skipped, the file is refused. Unevenly spaced rows with no zone do not show that the
// clocks changed, so name the zone for those.
//
// This package is not a stable API.
package sheet
