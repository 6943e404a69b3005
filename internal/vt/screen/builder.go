package screen

// A Builder makes a line of styled pieces. The zero value is empty.
type Builder struct {
	text     []byte
	runs     []Run
	isStyled bool
}

// Add appends a piece.
func (b *Builder) Add(text string, style Style) {
	if len(b.runs) == 0 || b.runs[len(b.runs)-1].Style != style {
		b.runs = append(b.runs, Run{Offset: len(b.text), Style: style})
		b.isStyled = b.isStyled || style != Style{}
	}
	b.text = append(b.text, text...)
}

// Len returns the bytes of the text so far.
func (b *Builder) Len() int { return len(b.text) }

// Line returns what has been added.
func (b *Builder) Line() Line {
	if !b.isStyled {
		return Line{Text: string(b.text)}
	}
	return Line{Text: string(b.text), Runs: b.runs}
}
