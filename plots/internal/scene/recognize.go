package scene

import (
	"bytes"
	"encoding/binary"
	"image/color"
	"image/gif"
	"regexp"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/theme"
)

// Recognize reports whether a file is a PNG, SVG, PDF or GIF as this package writes them.
// It goes by details of the encoding, which an editor changes when it saves the file.
func Recognize(data []byte) bool {
	return isOurPNG(data) || isOurSVG(data) || isOurPDF(data) || isOurGIF(data)
}

// isOurPNG looks for what [View.PNG] gives: 8-bit color, no metadata, and pixels
// that are compressed at zlib's fastest level, in chunks of 32 KiB.
func isOurPNG(data []byte) bool {
	const (
		depthAt, colorTypeAt, firstChunkAt = 24, 25, 33
		rgb, rgba                          = 2, 6
		chunkSize, chunkOverhead           = 32 << 10, 12
	)
	if len(data) < firstChunkAt+chunkOverhead || !bytes.HasPrefix(data, []byte("\x89PNG\r\n\x1a\n")) {
		return false
	}
	chunks := data[firstChunkAt:]
	size := int(binary.BigEndian.Uint32(chunks))
	onlyChunk := size < chunkSize && len(chunks) == size+2*chunkOverhead // IEND follows
	return data[depthAt] == 8 && (data[colorTypeAt] == rgb || data[colorTypeAt] == rgba) &&
		bytes.HasPrefix(chunks[4:], []byte("IDAT\x78\x01")) && (size == chunkSize || onlyChunk)
}

func isOurSVG(data []byte) bool {
	opening := regexp.MustCompile(`^<\?xml [^>]*>\n<svg xmlns="[^"]*" width="\d+" height="\d+" viewBox="0 0 \d+ \d+" role="img" stroke-linejoin="round">\n<title>`)
	return opening.Match(data)
}

// isOurPDF rejects a file with a second trailer, which is how a viewer saves annotations.
func isOurPDF(data []byte) bool {
	return bytes.HasPrefix(data, []byte("%PDF-")) && bytes.Contains(data, []byte("\n/Producer (loopsim)\n")) && bytes.Count(data, []byte("%%EOF")) == 1
}

// isOurGIF looks for how a theme's palette begins: its paper, and then even tints of its ink. There
// are fewer tints the more colours a theme has, so their number may differ between releases.
func isOurGIF(data []byte) bool {
	config, err := gif.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return false
	}
	got, _ := config.ColorModel.(color.Palette)
	return slices.ContainsFunc(theme.All, func(t *theme.Theme) bool {
		const paper, leastTints = unpainted + 1, 4
		same := func(a, b color.Color) bool { return color.RGBAModel.Convert(a) == color.RGBAModel.Convert(b) }
		tints := slices.IndexFunc(got[min(paper, len(got)):], func(c color.Color) bool { return same(c, t.Ink) })
		for i := 0; i <= tints && tints >= leastTints; i++ {
			if !same(got[paper+i], t.Tint(t.Ink, float64(i)/float64(tints))) {
				return false
			}
		}
		return tints >= leastTints
	})
}
