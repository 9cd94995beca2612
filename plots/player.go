package plots

import (
	"io"

	"github.com/loopsim/loopsim/plots/internal/player"
	"github.com/loopsim/loopsim/sim/record"
)

// PlayerData returns the data that an HTML player draws, as JSON for its script's player.load. The cursor can rest
// at each of the given times: pass the page's current time, so that a rerun shows exactly the same moment.
func PlayerData(r *record.Recording, o Options, times ...record.Time) ([]byte, error) {
	shown, err := resolvePlayer(r, o)
	if err != nil {
		return nil, err
	}
	shown.Times = times
	return player.Data(r, shown)
}

// PlayerMoment returns the part of [PlayerData] that is on the screen at one time, with the cluster views of the given
// lanes. It is far cheaper, so a page asks for it while a slider moves, and for the whole once the slider rests.
func PlayerMoment(r *record.Recording, o Options, at record.Time, lanes []string) ([]byte, error) {
	shown, err := resolvePlayer(r, o)
	if err != nil {
		return nil, err
	}
	shown.Moment = &player.Moment{At: at, Lanes: lanes}
	return player.Data(r, shown)
}

func resolvePlayer(r *record.Recording, o Options) (player.Options, error) {
	o.Format = HTML
	if err := o.Check(); err != nil {
		return player.Options{}, err
	}
	o, err := o.resolve(r)
	if err != nil {
		return player.Options{}, err
	}
	return playerOptions(o), nil
}

// playerFile returns the HTML player of a run. The options must already be resolved.
func playerFile(r *record.Recording, o Options, links []player.Link) File {
	shown := playerOptions(o)
	shown.Links = links
	if o.Live != nil {
		shown.Live = o.Live(r)
	}
	return func(w io.Writer) error { return player.Write(w, r, shown) }
}

func playerOptions(o Options) player.Options {
	return player.Options{Title: *o.Title, Theme: o.theme(), Signals: o.Signals, From: o.From, To: o.To}
}
