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

	written []byte // the last record
}

// Print writes a report.
func (p *Printer) Print(report Report) error {
	record, err := p.encode(report)
	if err != nil {
		return err
	}
	if len(record) == 0 || bytes.Equal(record, p.written) {
		return nil
	}
	p.written = record
	_, err = p.Out.Write(record)
	return err
}

// encode returns a report's record, which is empty if there is nothing to write.
func (p *Printer) encode(report Report) ([]byte, error) {
	var record bytes.Buffer
	encoder := json.NewEncoder(&record)
	encoder.SetEscapeHTML(false)
	var err error
	switch p.Format {
	case "json":
		err = encoder.Encode(report)
	case "turns":
		err = encoder.Encode(report.Turns)
	default:
		record.WriteString(p.textRecord(report.Text))
	}
	return record.Bytes(), err
}

func (p *Printer) textRecord(text string) string {
	if text == "" {
		return ""
	}
	text = strings.TrimSuffix(text, "\n") + "\n"
	if p.Records {
		return strings.ReplaceAll(text, "\x00", "") + "\x00"
	}
	return text
}
