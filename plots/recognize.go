package plots

import (
	"bytes"
	"io"

	"github.com/loopsim/loopsim/plots/internal/scene"
)

// Recognize reports whether a file is a figure, a deck or a page that this package wrote.
func Recognize(contents io.Reader) bool {
	const largest = 256 << 20
	data, err := io.ReadAll(io.LimitReader(contents, largest))
	if err != nil {
		return false
	}
	isPage := bytes.HasPrefix(data, []byte("<!doctype html>")) && bytes.Contains(data[:min(len(data), 1024)], []byte(SiteMark))
	return isPage || scene.Recognize(data)
}
