// Package render writes screens: as text, marked text, ANSI, JSON, HTML, pictures and snapshots.
//
// Start at [New], which returns the [Encoder] for a format; each text format has
// a file of its own. [Snapshot] writes terminal output that repaints a screen.
package render

import (
	"bufio"
	"bytes"

	"terminal-capture/internal/format/picture"
	"terminal-capture/internal/vt/screen"
)

// An Encoder writes one document to a buffered writer, which keeps any error
// for its Flush. Text formats stream, so they take any number of lines.
type Encoder interface {
	// Line adds a line from above the screen.
	Line(screen.Line)
	// Finish adds the screen, and ends the document.
	Finish(screen.Screen) error
}

// Options choose a format and its details.
type Options struct {
	Format string // text, marked, ansi, json, html, svg or png
	// Join joins the rows of a wrapped line. The ansi format always does.
	Join bool
	// Clipboard makes the ansi format repeat what the program last copied.
	Clipboard bool
	// Crop, if set, is the only part to write.
	Crop *Crop
	// Where, if set, picks the only cells to write.
	Where   *screen.Selector
	Picture picture.Options
}

// New returns the encoder for a format.
func New(w *bufio.Writer, opts Options) Encoder {
	if crop := opts.Crop; crop != nil {
		opts.Crop = nil
		return &cropper{next: New(w, opts), crop: *crop}
	}
	if where := opts.Where; where != nil {
		opts.Where = nil
		return &selection{next: New(w, opts), where: *where}
	}
	switch opts.Format {
	case "marked":
		return &markedEncoder{text: textEncoder{ends: lineEnds{w: w}, join: opts.Join}}
	case "ansi":
		return &ansiEncoder{ends: lineEnds{w: w, lazy: opts.Clipboard}, clipboard: opts.Clipboard}
	case "json":
		return &jsonEncoder{w: w, join: opts.Join}
	case "html":
		return &htmlEncoder{ends: lineEnds{w: w}, join: opts.Join}
	case "svg", "png":
		return picture.NewEncoder(w, opts.Format, opts.Picture)
	}
	return &textEncoder{ends: lineEnds{w: w}, join: opts.Join}
}

// Document returns a screen in one format. The lines above it are left out if it is the alternate one.
func Document(above []screen.Line, s screen.Screen, opts Options) ([]byte, error) {
	var document bytes.Buffer
	out := bufio.NewWriter(&document)
	encoder := New(out, opts)
	if !s.Alternate {
		for _, line := range above {
			encoder.Line(line)
		}
	}
	err := encoder.Finish(s)
	out.Flush() // a bytes.Buffer does not fail
	return document.Bytes(), err
}

// repeat writes text n times.
func repeat(w *bufio.Writer, text string, n int) {
	for range n {
		w.WriteString(text)
	}
}
