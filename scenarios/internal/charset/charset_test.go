package charset

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func TestEveryDocumentedEncoding(t *testing.T) {
	texts := []string{
		"name: a\n",
		"time,lag (µs)\n0,1\n",
		"title: Café – 5 €\n",
		strings.Repeat("# comment\n", 200) + "title: Zürich\n",
		"Zeit;Größe\n" + strings.Repeat("14:00;1,5\n", 100),
	}
	for name, enc := range map[string]encoding.Encoding{
		"UTF-8":             unicode.UTF8,
		"UTF-8 with BOM":    unicode.UTF8BOM,
		"UTF-16LE":          unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE":          unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"UTF-16LE with BOM": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE with BOM": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"Windows-1252":      charmap.Windows1252,
	} {
		for _, text := range texts {
			for _, ending := range []string{"\n", "\r\n", "\r", "\r\r\n"} {
				data, err := enc.NewEncoder().Bytes([]byte(strings.ReplaceAll(text, "\n", ending)))
				if err != nil {
					t.Fatal(err)
				}
				if got := Decode(data); got != text {
					t.Errorf("%s with %q: got %q, want %q", name, ending, got, text)
				}
			}
		}
	}
}
