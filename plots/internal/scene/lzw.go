package scene

import "bytes"

// The codes of GIF's LZW for 8-bit pixels.
const (
	clearCode, endCode = 256, 257
	maxCode            = 1<<12 - 1
	firstCodeWidth     = 9
)

// compressor is GIF's LZW compression. Unlike compress/lzw, it passes over a run of equal pixels without a lookup
// for each. Nearly all of a frame is runs of unchanged pixels, and those lookups would cost more than drawing it.
type compressor struct {
	// longer maps a code and a pixel to the code of the string that is one pixel longer, or to 0. used lists its keys.
	longer []uint16
	used   []int
	// runs[p][n] is the code of n+1 pixels of the value p.
	runs [256][]uint16

	out             []byte
	bits            uint32
	bitCount, width uint
}

func newCompressor() *compressor { return &compressor{longer: make([]uint16, (maxCode+1)<<8)} }

// compress returns the codes of at least one pixel. They are valid until the next call.
func (c *compressor) compress(pixels []byte) []byte {
	c.out, c.bits, c.bitCount, c.width = c.out[:0], 0, 0, firstCodeWidth
	c.reset()
	for len(pixels) > 0 {
		first := pixels[0]
		run := c.runs[first]
		n := runLength(pixels[:min(len(run), len(pixels))])
		code := run[n-1]
		for ; n < len(pixels) && c.longer[int(code)<<8|int(pixels[n])] != 0; n++ {
			code = c.longer[int(code)<<8|int(pixels[n])]
		}
		c.write(code)
		pixels = pixels[n:]
		next := uint16(endCode + 1 + len(c.used))
		if next == 1<<c.width {
			c.width++
		}
		switch {
		case next == maxCode:
			c.reset()
		case len(pixels) > 0:
			key := int(code)<<8 | int(pixels[0])
			c.longer[key], c.used = next, append(c.used, key)
			if code == run[len(run)-1] && pixels[0] == first {
				c.runs[first] = append(run, next)
			}
		}
	}
	c.write(endCode)
	if c.bitCount > 0 {
		c.out = append(c.out, byte(c.bits))
	}
	return c.out
}

// reset empties the table, and tells the decoder to do so.
func (c *compressor) reset() {
	c.write(clearCode)
	for _, key := range c.used {
		c.longer[key] = 0
	}
	for pixel := range c.runs {
		c.runs[pixel] = append(c.runs[pixel][:0], uint16(pixel))
	}
	c.used, c.width = c.used[:0], firstCodeWidth
}

func (c *compressor) write(code uint16) {
	c.bits |= uint32(code) << c.bitCount
	for c.bitCount += c.width; c.bitCount >= 8; c.bitCount -= 8 {
		c.out, c.bits = append(c.out, byte(c.bits)), c.bits>>8
	}
}

// runLength returns how many pixels at the start are equal.
func runLength(pixels []byte) int {
	const stride = 64
	n := 1
	for n+stride <= len(pixels) && bytes.Equal(pixels[n-1:n-1+stride], pixels[n:n+stride]) {
		n += stride
	}
	for n < len(pixels) && pixels[n] == pixels[0] {
		n++
	}
	return n
}
