package deck

import (
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/loopsim/loopsim/plots"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/decl"
)

// maxLaneColors is how many lane colours a theme can have. A GIF needs several tints of each.
const maxLaneColors = 16

// themeFile is a theme file as it is read.
type themeFile struct {
	plots.Palette
	regular, bold, logo string
}

// namedColor is a key under colors, and the least contrast with the background that it should have.
type namedColor struct {
	key, doc string
	color    *plots.Color
	contrast float64
}

func (t *themeFile) colors() []namedColor {
	return []namedColor{
		{"background", "The page.", &t.Background, 0},
		{"text", "Titles and labels.", &t.Text, plots.TextContrast},
		{"muted", "Lesser labels, and the lanes that are not picked out. By default it is between the text and the background.", &t.Muted, plots.TextContrast},
		{"accent", "Healthy things, links, and code within a sentence.", &t.Accent, plots.GraphicContrast},
		{"good", "A lane that went well, and the code of a fix.", &t.Good, plots.GraphicContrast},
		{"warning", "A degraded lane, and stale or overloaded things.", &t.Warning, plots.GraphicContrast},
		{"bad", "A failed lane, outages and losses.", &t.Bad, plots.GraphicContrast},
	}
}

// ThemeFields declares the keys of a theme file, for the reference.
func ThemeFields() []decl.Field { return new(themeFile).fields() }

func (t *themeFile) fields() []decl.Field {
	colors := func() (fields []decl.Field) {
		for _, c := range t.colors() {
			fields = append(fields, decl.Option(c.key, colorType(c.color), "", c.doc))
		}
		return append(fields, decl.Option("lanes", decl.List(&t.Lanes, colorType), "", "The lanes in order, where each has its own colour, as in the player."))
	}
	font := func() []decl.Field {
		return []decl.Field{
			decl.Required("regular", decl.Text(&t.regular), "The file of the regular weight. It can stand for the whole mapping."),
			decl.Option("bold", decl.Text(&t.bold), "", "The file of the bold weight. By default it is a variable font's own, or else the regular one thickened."),
		}
	}
	return []decl.Field{
		decl.Option("version", decl.Count(new(int), 1, 1), "1", "The version of the file format."),
		decl.Option("base", decl.Word(&t.Base, plots.Themes()...), "", "The built-in theme that gives the colours that are left out. By default it is the one that suits the background."),
		decl.Option("colors", decl.Mapping(colors), "", `Each is "#1a2b3c", "#abc" or a CSS name. One that is left out is adjusted until it can be read on the background.`),
		decl.Option("font", decl.Mapping(font).Short("regular"), "", "A TrueType, OpenType or WOFF 1 file. Characters that it lacks come from the built-in font."),
		decl.Option("logo", decl.Text(&t.logo), "", "A PNG, JPEG or GIF file for the top right corner."),
	}
}

func colorType(p *plots.Color) decl.Type {
	return decl.Type{Name: "colour", Scalar: &decl.Scalar{Syntax: decl.Quantity, Set: func(text string) (string, *decl.Problem) {
		if c, known := colornames.Map[decl.Fold(text)]; known {
			*p = plots.Color(c)
			return text, nil
		}
		digits := strings.TrimPrefix(strings.TrimSpace(text), "#")
		if len(digits) == 3 {
			digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
		}
		rgb, err := hex.DecodeString(digits)
		if err != nil || len(rgb) != 3 {
			return "", &decl.Problem{What: fmt.Sprintf("%q is not a colour", text), Hint: `write "#1a2b3c" in quotes, or a CSS name such as navy`}
		}
		*p = plots.Color{R: rgb[0], G: rgb[1], B: rgb[2], A: 0xff}
		return text, nil
	}}}
}

// IsTheme reports whether a file is a theme, and not a scenario or a deck.
func IsTheme(data []byte) bool {
	return slices.ContainsFunc([]string{"colors", "font", "logo"}, func(key string) bool { return spec.HasKey(data, key) }) &&
		!spec.HasKey(data, "controllers") && !Is(data)
}

// ReadTheme reads a theme file into the options of a figure. An error is always [spec.Problems].
func ReadTheme(file string, data []byte, o *plots.Options) (warnings spec.Problems, err error) {
	var t themeFile
	root := spec.Format{Noun: "theme", Start: `write keys such as colors: {background: "#101820"}, font and logo`, Fields: t.fields()}.Read(file, data)
	colors := root.Key("colors")
	places := colors.Key("lanes").SwallowedItems()
	for _, c := range t.colors() {
		places = append(places, colors.Key(c.key))
	}
	for _, place := range places {
		if comment := strings.Fields(place.Swallowed()); len(comment) > 0 && len(comment[0]) > 1 {
			place.Fail("this colour is missing, because # starts a comment", fmt.Sprintf("put it in quotes: %q", comment[0]))
		}
	}
	if len(t.Lanes) > maxLaneColors {
		colors.Key("lanes").Fail(fmt.Sprintf("there are more than %d lane colours", maxLaneColors), "list fewer; further lanes are dashed")
	}
	if _, err := root.Problems(); err != nil {
		return nil, err
	}
	t.checkContrast(colors)
	o.Theme = t.String()
	if t.logo != "" {
		o.Logo = readPicture(root.Key("logo"), spec.Value.ReadFile, plots.ReadLogo)
	}
	if regular, bold := readFont(root.Key("font").Key("regular")), readFont(root.Key("font").Key("bold")); regular != nil {
		o.Font = plots.NewFont(regular, bold)
	}
	return root.Problems()
}

func (t *themeFile) checkContrast(colors spec.Value) {
	background := t.Theme().Paper
	check := func(place spec.Value, name string, c plots.Color, least float64) {
		if got := plots.Contrast(c, background); c.A != 0 && got < least {
			place.Warn(fmt.Sprintf("%s has poor contrast with the background: %.1f to 1", name, float64(int(got*10))/10),
				fmt.Sprintf("make it lighter or darker; it needs %g to 1 to be read easily", least))
		}
	}
	for _, c := range t.colors() {
		check(colors.Key(c.key), c.key, *c.color, c.contrast)
	}
	for i, place := range colors.Key("lanes").Items() {
		check(place, "this lane's colour", t.Lanes[i], plots.GraphicContrast)
	}
}

func readFont(place spec.Value) *plots.FontFile {
	if !place.IsGiven() {
		return nil
	}
	if filepath.Ext(place.Text()) == "" {
		place.Fail(fmt.Sprintf("%q is not the name of a font file", place.Text()), "copy the font's .ttf, .otf or .woff file beside the theme, and name that")
		return nil
	}
	path, data, ok := place.ReadFile()
	if !ok {
		return nil
	}
	font, err := plots.ParseFont(data)
	if err != nil {
		place.Fail(fmt.Sprintf("cannot use %s: %v", path, err), "name a .ttf, .otf, .ttc or .woff file")
	}
	return font
}

func readPicture(place spec.Value, read func(spec.Value) (string, []byte, bool), decode func([]byte) (*plots.Picture, error)) *plots.Picture {
	path, data, ok := read(place)
	if !ok {
		return nil
	}
	picture, err := decode(data)
	if err != nil {
		place.Fail(fmt.Sprintf("cannot use %s: %v", path, err), "export it as a PNG of a few thousand pixels at most")
	}
	return picture
}

// ApplyTheme gives a figure's options the deck's own theme, if it names one.
func (d *Deck) ApplyTheme(o *plots.Options) (warnings spec.Problems, err error) {
	if i := decl.Index(plots.Themes(), d.theme); i >= 0 {
		o.Theme = plots.Themes()[i]
	} else if d.theme != "" {
		if path, data, ok := d.readFile(d.root.Key("theme")); ok {
			return ReadTheme(path, data, o)
		}
	}
	_, err = d.root.Problems()
	return nil, err
}
