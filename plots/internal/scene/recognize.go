package scene

import (
	"bytes"
	"encoding/binary"
	"image/color"
	"image/gif"
	"regexp"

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
	const paper, leastTints, mostTints = unpainted + 1, 4, 32
	got, _ := config.ColorModel.(color.Palette)
	at := func(i int) theme.Color { return color.NRGBAModel.Convert(got[paper+i]).(color.NRGBA) }
	for tints := leastTints; tints <= mostTints && paper+tints+1 < len(got); tints++ {
		t, ink := theme.Theme{Paper: at(0)}, at(tints)
		even := theme.Contrast(ink, t.Paper) > 1.2
		for i := 1; i < tints && even; i++ {
			even = at(i) == t.Tint(ink, float64(i)/float64(tints))
		}
		// Another program's ramp of greys is even too, but it goes on.
		if even && at(tints+1) != t.Tint(ink, float64(tints+1)/float64(tints)) {
			return true
		}
	}
	return false
}
