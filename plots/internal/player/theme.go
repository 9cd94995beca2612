package player

import (
	"encoding/base64"
	"fmt"

	"github.com/loopsim/loopsim/plots/internal/theme"
	"github.com/loopsim/loopsim/plots/internal/typeface"
)

// palette returns the CSS variables for a theme's colours.
func palette(t *theme.Theme) string {
	scheme := "light"
	if t.IsDark() {
		scheme = "dark"
	}
	return fmt.Sprintf(":root { color-scheme: %s; --paper: %s; --ink: %s; --muted: %s; --alarm: %s; --calm: %s; --notice: %s; --good: %s; --rule: %s; --wash: %s; --alarm-wash: %s; --calm-wash: %s; --notice-wash: %s; }\n",
		scheme, theme.Hex(t.Paper), theme.Hex(t.Ink), theme.Hex(t.Muted), theme.Hex(t.Alarm), theme.Hex(t.Calm), theme.Hex(t.Notice), theme.Hex(t.Good),
		theme.Hex(t.Tint(t.Muted, 0.3)), theme.Hex(t.Tint(t.Muted, 0.1)), theme.Hex(t.Tint(t.Alarm, 0.12)),
		theme.Hex(t.Tint(t.Calm, 0.27)), theme.Hex(t.Tint(t.Notice, 0.45)))
}

// maxWebFont is the size of the largest font file that is copied into every page. The larger ones are for writing
// systems with thousands of characters, and a browser has its own fonts for those.
const maxWebFont = 2 << 20

// branding returns the CSS for a theme's own font and logo. It follows a page's other rules.
func branding(t *theme.Theme) (css string) {
	if f := t.Font; f != nil && len(f.Regular.Data) <= maxWebFont {
		css = fontFace(f.Regular, "normal") + "html { font-family: Theme, system-ui, sans-serif; }\n"
		if f.Bold != nil && len(f.Bold.Data) <= maxWebFont {
			css += fontFace(f.Bold, "bold")
		}
	}
	if t.Logo != nil {
		const height, widest = 2, 8.0
		width := min(height*t.Logo.Aspect(), widest)
		css += fmt.Sprintf("header { min-height: %drem; padding-right: %.2frem; background: url(%s) right top / %.2frem auto no-repeat; }\n", height, width+1, t.Logo.URL(), width)
	}
	return css
}

func fontFace(f *typeface.File, weight string) string {
	return "@font-face { font-family: Theme; font-weight: " + weight + "; src: url(data:font/otf;base64," + base64.StdEncoding.EncodeToString(f.Data) + "); }\n"
}
