package claude

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
)

// A Printer writes reports in one format, and none twice in a row.
type Printer struct {
	Out    io.Writer
	Format string // json, turns or text
	// Records ends each text with NUL.
	Records bool

	written []byte
}

// Print writes a report.
func (p *Printer) Print(report Report) (err error) {
	var record bytes.Buffer
	encoder := json.NewEncoder(&record)
	encoder.SetEscapeHTML(false)
	text := strings.TrimSuffix(report.Text, "\n") + "\n"
	switch {
	case p.Format == "json":
		err = encoder.Encode(report)
	case p.Format == "turns":
		err = encoder.Encode(report.Turns)
	case report.Text == "":
		return nil
	case p.Records:
		record.WriteString(strings.ReplaceAll(text, "\x00", "") + "\x00")
	default:
		record.WriteString(text)
	}
	if err == nil && !bytes.Equal(record.Bytes(), p.written) {
		p.written = record.Bytes()
		_, err = p.Out.Write(p.written)
	}
	return err
}
