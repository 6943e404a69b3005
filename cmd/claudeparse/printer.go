package main

import (
	"bytes"
	"encoding/json"
	"strings"

	"terminal-capture/internal/claude"
	"terminal-capture/internal/cli"
)

// A printer writes reports in one format, and none twice in a row.
type printer struct {
	env       *cli.Env
	format    string
	streaming bool
	written   []byte
}

// update writes a report that is not the last, if those are wanted.
func (p *printer) update(report claude.Report) error {
	if !p.streaming {
		return nil
	}
	return p.write(report)
}

// finish sets the status first, because the reader may go as soon as it has the record.
func (p *printer) finish(report claude.Report) error {
	p.env.Fail(report.Problem)
	return p.write(report)
}

func (p *printer) write(report claude.Report) (err error) {
	var record bytes.Buffer
	encoder := json.NewEncoder(&record)
	encoder.SetEscapeHTML(false)
	switch {
	case p.format == "json":
		err = encoder.Encode(report)
	case p.format == "turns":
		err = encoder.Encode(report.Turns)
	case report.Text == "":
		return nil
	default:
		record.WriteString(strings.TrimSuffix(report.Text, "\n") + "\n")
		if p.streaming {
			record.WriteByte(0)
		}
	}
	if err == nil && !bytes.Equal(record.Bytes(), p.written) {
		p.written = record.Bytes()
		_, err = p.env.Stdout.Write(p.written)
	}
	return err
}
