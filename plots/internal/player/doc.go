// Package player writes a Recording as one HTML file that plays it back.
//
// A chart shows that a controller went wrong; to see why, stop time and set
// what it believed beside what was true. The player does that for every lane at
// once, and steps from one moment worth seeing to the next.
//
// Go decides what there is to see, and the page only shows it. For each lane it
// works out the frames (the card, each time that it changes), the charts and
// the rows of the event list; for the run, the cues (what the timeline did) and
// the steps. The script looks these up by time, and knows nothing of Kubernetes.
//
// A long run is thinned to a bounded size, and the page says so. If frames are
// left out, the cursor rests only on steps, so a card is never out of date.
//
// The same input gives the same bytes. The file loads nothing, and its
// Content-Security-Policy allows only its own style and script, by their hashes.
//
// This package is not a stable API.
package player
