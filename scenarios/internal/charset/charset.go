// Package charset turns a file's bytes into text, whichever program saved them.
//
// This package is not a stable API.
package charset

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Decode returns the text of a file in UTF-8, UTF-16 or Windows-1252, without
// a byte order mark, and with every line ending a line feed.
func Decode(data []byte) string {
	if enc := detect(data); enc != nil {
		if decoded, err := enc.NewDecoder().Bytes(data); err == nil {
			data = decoded
		}
	}
	text := strings.TrimRight(strings.TrimLeft(string(data), "\ufeff"), "\x00\x1a")
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	}
	return text
}

// detect returns the encoding of data, or nil for UTF-8. Without a byte order
// mark, UTF-16 shows in the zero half of its first character.
//
// The detectors in x/net/html/charset and the chardet ports cannot replace this.
// They misread UTF-16 without a mark, and UTF-8 that is mostly ASCII.
func detect(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), len(data) > 1 && data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), len(data) > 1 && data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case !utf8.Valid(data):
		return charmap.Windows1252
	}
	return nil
}
