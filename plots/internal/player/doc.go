// Package player writes a Recording as one HTML file that plays it back.
//
// A chart shows that a controller went wrong; to see why, stop time and set
// what it believed beside what was true. The player does that for every lane at
// once, and steps from one moment worth seeing to the next.
//
// It only draws. The steps, captions and verdicts are package diagnosis's. What a
// card shows comes from the Recording's signals, beliefs, entities, links, spans and
// standings, by what they declare, so a new part of the plant needs no code here.
//
// The page's cursor rests only on a bounded list of instants: the steps, round
// times, and the times of listed events. Go reads every part of every card at each
// of them, and keeps the changes as a track. The script looks tracks up by the
// instant's index and formats nothing, so the clock and the cards cannot disagree.
//
//	data.go      the data for the script, and the choice of instants; data.d.ts has its types
//	card.go      a lane, with gauges.go, picture.go, events.go and chart.go
//	cues.go      what the timeline did
//	*.js         the script, which tsc checks by tsconfig.json, and Biome lints by biome.jsonc
//
// The same input gives the same bytes. The file loads nothing, and its
// Content-Security-Policy allows only its own style and script, by their hashes.
//
// This package is not a stable API.
package player
