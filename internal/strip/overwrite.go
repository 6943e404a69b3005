package strip

import "terminal-capture/internal/vt/escape"

// maxHeld is how much of one line is held for overwriting. No progress line is
// that long, so beyond it the text is passed on.
const maxHeld = 64 << 10

// An overwriter holds the latest state of the current line.
type overwriter struct {
	edited   columns // the line as it was at the last move within it
	typed    []byte  // the text since then
	returned bool    // more text would replace the whole line
}

func (o *overwriter) add(out, text []byte) []byte {
	if o.returned {
		o.reset()
	}
	for len(o.typed)+len(text) >= maxHeld {
		room := maxHeld - len(o.typed)
		o.typed, text = append(o.typed, text[:room]...), text[room:]
		out = o.end(out)
	}
	o.typed = append(o.typed, text...)
	return out
}

// settle puts what has been typed in its columns, so that the cursor can move among them.
func (o *overwriter) settle() {
	o.edited.write(string(o.typed))
	o.typed = o.typed[:0]
}

// isInside reports whether the last move went back into the text.
func (o *overwriter) isInside() bool { return o.edited.at < len(o.edited.cells) }

// move takes the cursor n columns to the right, or to the left if n is negative, within the text.
func (o *overwriter) move(out []byte, n int) []byte {
	o.settle()
	if o.edited.bytes >= maxHeld {
		return o.end(out)
	}
	o.edited.at = max(0, min(o.edited.at+n, len(o.edited.cells)))
	return out
}

// csi notes the other ways in which programs draw a line again.
func (o *overwriter) csi(out []byte, seq *escape.Sequence) []byte {
	switch n := seq.Count(0); seq.Final {
	case 'C':
		if o.isInside() {
			return o.move(out, n)
		}
	case 'D':
		o.settle()
		o.returned = o.returned || n > o.edited.at // as in CSI 1000 D, which stands for CR
		return o.move(out, -n)
	case 'G':
		o.returned = o.returned || n == 1
		if !o.returned {
			o.settle()
			return o.move(out, n-1-o.edited.at)
		}
	case 'K':
		o.erase(seq.Param(0))
	}
	return out
}

func (o *overwriter) erase(which int) {
	const toEnd, all = 0, 2
	switch {
	case which == all, which == toEnd && o.returned:
		o.reset()
	case which == toEnd && o.isInside():
		o.settle()
		o.edited.truncate()
	}
}

func (o *overwriter) end(out []byte) []byte {
	if len(o.edited.cells) > 0 {
		o.settle()
		out = o.edited.appendTo(out)
	}
	out = append(out, o.typed...)
	o.reset()
	return out
}

func (o *overwriter) reset() {
	*o = overwriter{edited: columns{cells: o.edited.cells[:0]}, typed: o.typed[:0]}
}
