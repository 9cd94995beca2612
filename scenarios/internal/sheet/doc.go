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
// These cases need an option:
//
//   - The option column or series picks one of several, if none has the key's name.
//   - The option dates decides 01/02/2026, unless the date of the scenario's start does. With dots, the day is first.
//   - The option decimal decides 1,234. It also decides 1.234, unless commas separate the cells.
//   - The option unit is needed for plain numbers that are sizes, rates of bytes or times; for percentages that are all
//     1.5 or less; for 72G, which may be GB or GiB; and for mb/s, which may be millibits or megabytes.
//   - It is also needed if the heading has an unknown unit, such as "(req/month)", or if a rate's heading has
//     "increase(…)", "kb/s", or a period and no "per", as in "Hourly requests" and "Requests (5m)". A label such as
//     "(prod)" is not a unit.
//   - It is also needed for a metric such as xact_commit that only rises, which may be a counter and not a rate.
//   - The option capacity turns sizes into a percentage. After a resize no one capacity is right, so observe diskUsed
//     instead.
//   - The option times decides whole numbers that could be a spreadsheet's dates.
//   - The option zone decides CST or IST, where the clocks change.
//   - That option, or a zone in start, is needed for local times whose even spacing is off by an hour where some
//     region's clocks change.
//
// These are read with a warning: times that are plain numbers, as seconds; Unix times with a start that has no zone, as
// UTC; and Mb and Mb/s, as bits.
//
// # Zones
//
// Unless the option zone is given, a file or a start that names no zone is on the other's clock. Without start, each
// file of clock times counts from its earliest row. Two that overlap and begin at different times need a start.
//
// In a named zone, the order of a series' rows settles the hour that repeats when the clocks go back. If it cannot, or
// a row is in the hour that is skipped, the file is refused. Unevenly spaced rows with no zone do not show that the
// clocks changed, so name the zone for those.
//
// This package is not a stable API.
package sheet
