package strip

import "terminal-capture/internal/vt/escape"

// maxHeld is how much of one line is held for overwriting. No progress line is
// that long, so beyond it the text is passed on.
const maxHeld = 64 << 10

// A frame is one drawing of a line. Most lines have no move within them, so text
// is only laid out in columns when one comes.
type frame struct {
	edited columns // as it was at the last move within it
	typed  []byte  // the text since then
}

// layOut puts what has been typed in its columns, so that the cursor can move among them.
func (f *frame) layOut() {
	f.edited.write(string(f.typed))
	f.typed = f.typed[:0]
}

func (f *frame) isEmpty() bool { return len(f.edited.cells)+len(f.typed) == 0 }

// clear empties the frame, and keeps its memory.
func (f *frame) clear() {
	f.edited = columns{cells: f.edited.cells[:0]}
	f.typed = f.typed[:0]
}

// An overwriter holds the latest state of the current line. Unlike on a terminal,
// text after a carriage return replaces the whole line:
//
//	10%, CR, 50%, CR, 100%      100%
//	working, CR, done           done
//	abcd, BS, BS, BS, X         aXcd
//
// The methods that take out append to it the text that is finished, and return it.
type overwriter struct {
	frame
	replaced frame // the one before, which a terminal would still show under it
	returned bool  // more text would replace the whole line
	leftRow  bool  // the cursor has moved up or down, so it is no longer on that text

	saved    int // the column of the saved cursor
	hasSaved bool
}

// add puts text at the cursor.
func (o *overwriter) add(out, text []byte) []byte {
	if o.returned {
		o.replace()
	}
	for len(o.typed)+len(text) >= maxHeld {
		room := maxHeld - len(o.typed)
		o.typed = append(o.typed, text[:room]...)
		text = text[room:]
		out = o.end(out)
	}
	o.typed = append(o.typed, text...)
	return out
}

// replace starts an empty frame, and keeps the current one as the replaced one.
func (o *overwriter) replace() {
	o.frame, o.replaced = o.replaced, o.frame
	o.clear()
	o.returned = false
}

// restoreReplaced brings back what a carriage return has replaced. It is for a
// writer that counts on that text, as bash does when it inserts the "e" here:
//
//	$ cho hi, CR, CSI C, CSI C, CSI @, e
func (o *overwriter) restoreReplaced() {
	if o.leftRow {
		return
	}
	if o.returned {
		o.replace()
	}
	if o.replaced.isEmpty() {
		return
	}
	o.layOut()
	o.replaced.layOut()
	o.replaced.edited.overlay(&o.edited)
	o.frame, o.replaced = o.replaced, o.frame
	o.replaced.clear()
}

// isInside reports whether the last move went back into the text.
func (o *overwriter) isInside() bool { return o.edited.at < len(o.edited.cells) }

// move takes the cursor n columns to the right, or to the left if n is negative, within the text.
func (o *overwriter) move(out []byte, n int) []byte {
	o.layOut()
	if o.edited.bytes >= maxHeld {
		return o.end(out)
	}
	o.edited.at = max(0, min(o.edited.at+n, len(o.edited.cells)))
	return out
}

// moveTo takes the cursor to a column. Going to the first is a carriage return.
func (o *overwriter) moveTo(out []byte, column int) []byte {
	if column == 0 {
		o.returned = true
		return out
	}
	o.restoreReplaced()
	if o.returned {
		return out
	}
	o.layOut()
	return o.move(out, column-o.edited.at)
}

// csi notes the other ways in which programs draw a line again.
func (o *overwriter) csi(out []byte, seq *escape.Sequence) []byte {
	switch n := seq.Count(0); seq.Final {
	case 'A', 'B', 'E', 'F', 'H', 'd', 'e', 'f': // to another row
		o.leftRow = true
	case 'C': // right
		o.restoreReplaced()
		if o.isInside() {
			return o.move(out, n)
		}
	case 'D': // left
		o.layOut()
		if n > o.edited.at { // as in CSI 1000 D, which stands for CR
			o.returned = true
		}
		return o.move(out, -n)
	case 'G', '`': // to a column
		return o.moveTo(out, n-1)
	case 'K': // erase in line
		o.erase(seq.Param(0))
	case '@', 'P', 'X': // insert, delete, blank
		return o.edit(out, seq.Final, n)
	case 's':
		o.saveCursor()
	case 'u':
		return o.restoreCursor(out)
	}
	return out
}

func (o *overwriter) escape(out []byte, seq *escape.Sequence) []byte {
	switch seq.Final {
	case 'D', 'E', 'M': // down, next line, up
		o.leftRow = true
	case '7':
		o.saveCursor()
	case '8':
		return o.restoreCursor(out)
	}
	return out
}

func (o *overwriter) saveCursor() {
	o.layOut()
	o.hasSaved = true
	o.saved = o.edited.at
	if o.returned {
		o.saved = 0
	}
}

func (o *overwriter) restoreCursor(out []byte) []byte {
	if !o.hasSaved || o.leftRow {
		return out
	}
	return o.moveTo(out, o.saved)
}

// edit inserts (ICH), deletes (DCH) or blanks (ECH) n columns at the cursor.
func (o *overwriter) edit(out []byte, final byte, n int) []byte {
	o.restoreReplaced()
	o.layOut()
	if o.isInside() {
		switch final {
		case '@':
			o.edited.insert(n)
		case 'P':
			o.edited.remove(n)
		case 'X':
			o.edited.blank(o.edited.at, o.edited.at+n)
		}
	}
	return o.move(out, 0) // which passes on a line that has grown too long
}

func (o *overwriter) erase(which int) {
	const toEnd, toStart, all = 0, 1, 2
	switch {
	case which == all, which == toEnd && o.returned:
		o.reset()
	case which == toEnd:
		o.replaced.clear()
		if o.isInside() {
			o.layOut()
			o.edited.remove(len(o.edited.cells))
		}
	case which == toStart && !o.returned:
		o.layOut()
		o.edited.blank(0, o.edited.at+1)
	}
}

// end appends the line in its last state, and starts the next.
func (o *overwriter) end(out []byte) []byte {
	if len(o.edited.cells) > 0 {
		o.layOut()
		out = o.edited.appendTo(out)
	}
	out = append(out, o.typed...)
	o.reset()
	o.leftRow = false
	o.hasSaved = false
	return out
}

func (o *overwriter) reset() {
	o.clear()
	o.replaced.clear()
	o.returned = false
}
