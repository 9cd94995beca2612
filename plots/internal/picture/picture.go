// Package picture reads a user's logo or illustration.
//
// This package is not a stable API.
package picture

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // for image.Decode
	"image/jpeg"
	"image/png"

	"golang.org/x/image/draw"
)

// maxPixels bounds the memory that decoding takes.
const maxPixels = 32_000_000

// Picture is an image, in an encoding that every output format can embed.
type Picture struct {
	Pixels image.Image
	// Format is "png" or "jpeg".
	Format string
	Data   []byte
}

// Read decodes a PNG, JPEG or GIF file, and shrinks it if a side is longer than longest pixels.
func Read(file []byte, longest int) (*Picture, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(file))
	switch {
	case err != nil || config.Width*config.Height == 0:
		return nil, errors.New("it is not a PNG, JPEG or GIF picture")
	case int64(config.Width)*int64(config.Height) > maxPixels:
		return nil, fmt.Errorf("it is %dx%d, past the limit of %d million pixels", config.Width, config.Height, maxPixels/1_000_000)
	}
	source, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, fmt.Errorf("the picture is damaged: %w", err)
	}
	scale := min(float64(longest)/float64(max(config.Width, config.Height)), 1)
	return resized(source, format, max(int(float64(config.Width)*scale), 1), max(int(float64(config.Height)*scale), 1)), nil
}

// Stretched returns the picture with another number of pixels in each row.
func (p *Picture) Stretched(width int) *Picture {
	if size := p.Pixels.Bounds().Size(); size.X != width {
		return resized(p.Pixels, p.Format, width, size.Y)
	}
	return p
}

func resized(source image.Image, format string, width, height int) *Picture {
	pixels := image.NewNRGBA(image.Rect(0, 0, width, height))
	if pixels.Rect.Size() == source.Bounds().Size() {
		draw.Draw(pixels, pixels.Rect, source, source.Bounds().Min, draw.Src)
	} else {
		draw.BiLinear.Scale(pixels, pixels.Rect, source, source.Bounds(), draw.Src, nil)
	}
	var encoded bytes.Buffer // encoding a picture of this size into memory cannot fail
	if format == "jpeg" {
		_ = jpeg.Encode(&encoded, pixels, &jpeg.Options{Quality: 90})
	} else {
		format, _ = "png", png.Encode(&encoded, pixels)
	}
	return &Picture{pixels, format, encoded.Bytes()}
}

// Aspect returns the picture's width divided by its height.
func (p *Picture) Aspect() float64 {
	size := p.Pixels.Bounds().Size()
	return float64(size.X) / float64(size.Y)
}

// URL returns the picture as a data URL.
func (p *Picture) URL() string {
	return "data:image/" + p.Format + ";base64," + base64.StdEncoding.EncodeToString(p.Data)
}
