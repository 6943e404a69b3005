package render

import (
	"fmt"
	"html"
	"strings"

	"terminal-capture/internal/vt/screen"
)

// htmlHead starts the page. The newline after <pre> is not a part of its text.
const htmlHead = `<!DOCTYPE html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Terminal output</title>
<style>
%s
body{margin:1em;color:var(--fg);background:var(--bg)}
pre{margin:0;font:14px/1.2 'DejaVu Sans Mono',Menlo,Consolas,monospace;font-variant-ligatures:none;%s}
a{color:inherit}
</style>
<pre>
`

// An htmlEncoder writes a page as its lines come. The theme is only known at
// the end, so colours are CSS variables, which a last style sheet may set.
type htmlEncoder struct {
	ends    lineEnds
	join    bool
	started bool
}

func (e *htmlEncoder) start() {
	if e.started {
		return
	}
	wrapping := ""
	if e.join {
		wrapping = "white-space:pre-wrap;overflow-wrap:anywhere"
	}
	fmt.Fprintf(e.ends.w, htmlHead, cssTheme(nil), wrapping)
	e.started = true
}

func (e *htmlEncoder) Line(line screen.Line) {
	e.start()
	for text, style := range line.Styled() {
		element := html.EscapeString(text)
		if css := cssStyle(style); css != "" {
			element = `<span style="` + css + `">` + element + "</span>"
		}
		if link := style.WebLink(); link != "" {
			element = `<a href="` + html.EscapeString(link) + `">` + element + "</a>"
		}
		e.ends.beforeText().WriteString(element)
	}
	if !e.join || !line.Wrapped {
		e.ends.endLine()
	}
}

func (e *htmlEncoder) Finish(s screen.Screen) error {
	e.start()
	for _, line := range s.Lines {
		e.Line(line)
	}
	e.ends.close()
	e.ends.w.WriteString("</pre>\n")
	if s.Theme != nil {
		fmt.Fprintf(e.ends.w, "<style>%s</style>\n", cssTheme(s.Theme))
	}
	return nil
}

func cssTheme(theme *screen.Theme) string {
	var css strings.Builder
	fmt.Fprintf(&css, ":root{--fg:%s;--bg:%s;", theme.Foreground().Hex(), theme.Background().Hex())
	for n := range 256 {
		entry := screen.Palette(uint8(n))
		if color := theme.Resolve(entry); color != entry {
			fmt.Fprintf(&css, "--c%d:%s;", n, color.Hex())
		}
	}
	return css.String() + "}"
}

func cssColor(c screen.Color, byDefault string) string {
	if c == 0 {
		return byDefault
	}
	if n, indexed := c.Index(); indexed {
		return fmt.Sprintf("var(--c%d,%s)", n, c.Hex())
	}
	return c.Hex()
}

// cssStyle returns the declarations for a style, or "" for the plain one.
func cssStyle(style screen.Style) string {
	const defaultFG, defaultBG = "var(--fg)", "var(--bg)"
	fg := cssColor(style.Ink(), defaultFG)
	bg := cssColor(style.BG, defaultBG)
	if style.Has(screen.Reverse) {
		fg, bg = bg, fg
	}
	if style.Has(screen.Hidden) {
		fg = "transparent"
	} else if style.Has(screen.Dim) {
		fg = "color-mix(in srgb," + fg + " 60%," + bg + ")"
	}

	css := ""
	if fg != defaultFG {
		css += "color:" + fg + ";"
	}
	if bg != defaultBG {
		css += "background:" + bg + ";"
	}
	if style.Has(screen.Bold) {
		css += "font-weight:bold;"
	}
	if style.Has(screen.Italic) {
		css += "font-style:italic;"
	}
	switch {
	case style.Has(screen.Underline) && style.Has(screen.Strike):
		css += "text-decoration:underline line-through;"
	case style.Has(screen.Underline):
		css += "text-decoration:underline;"
	case style.Has(screen.Strike):
		css += "text-decoration:line-through;"
	}
	return css
}
