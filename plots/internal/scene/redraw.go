package scene

import (
	"image"
	"image/draw"
	"math"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/theme"
)

// tileSize is the side of a tile, in pixels.
const tileSize = 32

// redrawer draws one view after another, and repaints only the tiles of the page whose marks have changed.
//
// A tile's signature is a hash of the marks that touch it, in the order of painting. Long lines and wide shapes are
// first cut into parts, so that one that grows changes only the tiles at its end.
type redrawer struct {
	// The raster's pixels are valid only in the tiles that the last view changed, because a mark is painted whole.
	*raster
	columns, rows int
	signatures    []uint64
	// parts are those of the marks of the last view.
	parts []markParts
}

// markParts is a mark, cut into parts.
type markParts struct {
	hash  uint64
	parts []part
}

type part struct {
	Mark
	hash  uint64
	tiles []int
}

func newRedrawer(page Page) *redrawer {
	r := &redrawer{raster: newRaster(page), columns: (page.Width + tileSize - 1) / tileSize, rows: (page.Height + tileSize - 1) / tileSize}
	r.signatures = make([]uint64, r.columns*r.rows)
	return r
}

// draw repaints the areas in which a view differs from the one before, and returns them.
func (r *redrawer) draw(v View) (changed []image.Rectangle) {
	r.scale = float64(r.page.Width) / v.Width
	r.cutUp(v.Visible())
	signatures := slices.Repeat([]uint64{1}, len(r.signatures))
	for _, m := range r.parts {
		for i := range m.parts {
			for _, tile := range m.parts[i].tiles {
				signatures[tile] = mix(signatures[tile], m.parts[i].hash)
			}
		}
	}
	before := r.signatures
	r.signatures = signatures
	isChanged := func(tile int) bool { return signatures[tile] != before[tile] }
	paper := r.paper(v.Theme)
	for tile := range signatures {
		if isChanged(tile) {
			area := image.Rect(0, 0, tileSize, tileSize).Add(image.Pt(tile%r.columns, tile/r.columns).Mul(tileSize)).Intersect(r.pixels.Rect)
			draw.Draw(r.pixels, area, paper, image.Point{}, draw.Src)
			changed = append(changed, area)
		}
	}
	for _, m := range r.parts {
		for i := range m.parts {
			if slices.ContainsFunc(m.parts[i].tiles, isChanged) {
				r.drawMark(&m.parts[i].Mark)
			}
		}
	}
	return changed
}

// cutUp sets r.parts. A mark that the previous view had keeps its parts.
func (r *redrawer) cutUp(marks []Mark) {
	known := make(map[uint64][]part, len(r.parts))
	for _, m := range r.parts {
		known[m.hash] = m.parts
	}
	r.parts = r.parts[:0]
	for i := range marks {
		hash := marks[i].hash()
		parts, ok := known[hash]
		if !ok {
			parts = r.partsOf(marks[i])
		}
		r.parts = append(r.parts, markParts{hash, parts})
	}
}

func (r *redrawer) partsOf(m Mark) (parts []part) {
	if m.Role == Label || m.Picture != nil {
		return []part{{m, m.hash(), r.appendTiles(nil, m.Box.Grow(m.Size/3))}} // accents and descenders leave the box
	}
	if m.Fill.A != 0 {
		inside := m
		inside.Ink = Fill(m.Fill)
		area := r.tilesUnder(boundsOf(m.Path))
		for _, strip := range appendStrips(nil, inside, tileSize/r.scale, area.Min.X, area.Max.X) {
			parts = append(parts, part{strip, strip.hash(), r.appendTiles(nil, boundsOf(strip.Path))})
		}
	}
	if m.Stroke.A != 0 {
		m.Fill = theme.Color{}
		for _, piece := range appendPieces(nil, m) {
			parts = append(parts, part{piece, piece.hash(), r.tilesAlong(&piece)})
		}
	}
	return parts
}

// tilesAlong returns the tiles that the outline of a path may touch.
func (r *redrawer) tilesAlong(m *Mark) (tiles []int) {
	for i := 1; i < len(m.Path); i++ {
		tiles = r.appendTiles(tiles, boundsOf(m.Path[i-1:i+1]).Grow(m.Width))
	}
	if m.Closed {
		tiles = r.appendTiles(tiles, boundsOf([]Point{m.Path[0], m.Path[len(m.Path)-1]}).Grow(m.Width))
	}
	slices.Sort(tiles)
	return slices.Compact(tiles)
}

func (r *redrawer) appendTiles(tiles []int, b Box) []int {
	area := r.tilesUnder(b.Grow(1 / r.scale)) // edges are smoothed, and text is moved to a whole pixel
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			tiles = append(tiles, y*r.columns+x)
		}
	}
	return tiles
}

// tilesUnder returns the columns and rows of the tiles that a box touches.
func (r *redrawer) tilesUnder(b Box) image.Rectangle {
	tile := func(at float64) int { return int(math.Floor(at * r.scale / tileSize)) }
	return image.Rect(tile(b.Left), tile(b.Top), tile(b.Right)+1, tile(b.Bottom)+1).Intersect(image.Rect(0, 0, r.columns, r.rows))
}

// hash returns a hash of all that decides how a mark looks.
func (m *Mark) hash() uint64 {
	h := uint64(len(m.Path))
	for _, flag := range []bool{m.Closed, m.Bold, m.Mono, m.Upright} {
		h <<= 1
		if flag {
			h++
		}
	}
	for _, c := range []theme.Color{m.Stroke, m.Fill, m.Color} {
		h = mix(h, uint64(c.R)<<24|uint64(c.G)<<16|uint64(c.B)<<8|uint64(c.A))
	}
	for _, numbers := range [][]float64{{m.Width, m.dashOffset, m.Size, m.Box.Left, m.Box.Top, m.Box.Right, m.Box.Bottom}, m.Dash} {
		for _, n := range numbers {
			h = mix(h, math.Float64bits(n))
		}
	}
	for _, p := range m.Path {
		h = mix(mix(h, math.Float64bits(p.X)), math.Float64bits(p.Y))
	}
	for _, r := range m.Text {
		h = mix(h, uint64(r))
	}
	return h
}

// mix adds a value to a hash. It has no random seed, so a figure has the same bytes every time.
func mix(hash, value uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	hash = (hash*odd ^ value) * odd
	return hash ^ hash>>32
}
