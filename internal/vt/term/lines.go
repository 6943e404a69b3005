package term

import (
	"slices"
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// A lineBuilder turns cells into lines. It reuses its buffers.
type lineBuilder struct {
	text []byte
	runs []screen.Run
}

// build returns the line for a row of a grid that is cols wide. A row that ends its line
// loses the empty cells at its end. A wrapped row reaches the margin, less any gap.
func (b *lineBuilder) build(row cells, wrapped bool, cols int, texts *pool) screen.Line {
	padding := 0
	switch {
	case !wrapped:
		for len(row) > 0 && row[len(row)-1].isEmpty() {
			row = row[:len(row)-1]
		}
	case len(row) == cols && row[cols-1].r == gap:
		row = row[:cols-1]
	default:
		padding = cols - len(row)
	}
	b.text, b.runs = b.text[:0], b.runs[:0]
	for len(row) > 0 {
		row = row[b.addRun(row, texts):]
	}
	if padding > 0 && b.endsStyled() {
		b.runs = append(b.runs, screen.Run{Offset: len(b.text)})
	}
	for range padding {
		b.text = append(b.text, ' ')
	}
	line := screen.Line{Text: string(b.text), Wrapped: wrapped}
	if len(b.runs) > 1 || b.endsStyled() {
		line.Runs = slices.Clone(b.runs)
	}
	return line
}

// endsStyled reports whether the last run so far is other than plain.
func (b *lineBuilder) endsStyled() bool {
	return len(b.runs) > 0 && b.runs[len(b.runs)-1].Style != screen.Style{}
}

// addRun adds the cells that can share a run with the first, and returns how many.
func (b *lineBuilder) addRun(row cells, texts *pool) int {
	p := row[0].pen
	text := b.text
	b.runs = append(b.runs, screen.Run{Offset: len(text), Style: p.style(texts)})
	x := 0
	for ; x < len(row); x++ {
		c := &row[x]
		if c.pen != p {
			break
		}
		if uint32(c.r) < utf8.RuneSelf { // ASCII, and not the negative spacer or gap
			text = append(text, byte(c.r))
			continue
		}
		if x > 0 && row[:x].wouldJoin(c.r, texts) {
			break
		}
		switch {
		case c.r == gap:
			text = append(text, ' ')
		case isCluster(c.r):
			text = append(text, texts.cluster(c.r)...)
		case c.r != spacer:
			text = utf8.AppendRune(text, c.r)
		}
	}
	b.text = text
	return x
}

// wouldJoin reports whether the text of a cell holding r would be taken for a
// part of the last cell of c, as two halves of a flag printed apart would be.
func (c cells) wouldJoin(r rune, texts *pool) bool {
	if isCluster(r) {
		r, _ = utf8.DecodeRuneInString(texts.cluster(r))
	}
	if !screen.MayJoin(r, 1) {
		return false
	}
	_, cluster := c.clusterAt(len(c)-1, texts)
	return cluster.Join(r, 1)
}

// clusterAt returns the first column of the character that covers column x, and its summary.
func (c cells) clusterAt(x int, texts *pool) (int, screen.Cluster) {
	if c[x].r == spacer {
		x--
	}
	width := 1
	if x+1 < len(c) && c[x+1].r == spacer {
		width = 2
	}
	switch r := c[x].r; {
	case isCluster(r):
		return x, screen.ClusterOf(texts.cluster(r), width)
	case r == gap:
		return x, screen.Cluster{First: ' ', Last: ' ', Width: 1}
	default:
		return x, screen.Cluster{First: r, Last: r, Width: width}
	}
}
