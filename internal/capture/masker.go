package capture

import (
	"bytes"

	"terminal-capture/internal/pty/action"
)

// A masker replaces secrets with as many asterisks, in case the program echoes them.
type masker struct {
	secrets [][]byte
	held    []byte // what may be the start of a secret
}

func newMasker(all []action.Step) *masker {
	m := new(masker)
	for _, step := range all {
		for line := range bytes.Lines([]byte(step.Secret)) { // an echo changes the line ends
			if line = bytes.TrimRight(line, "\r\n"); len(line) > 0 {
				m.secrets = append(m.secrets, line)
			}
		}
	}
	return m
}

// mask returns the next part of a stream.
func (m *masker) mask(data []byte) []byte {
	if len(m.secrets) == 0 {
		return data
	}
	data = append(m.held, data...)
	for _, secret := range m.secrets {
		data = bytes.ReplaceAll(data, secret, bytes.Repeat([]byte("*"), len(secret)))
	}
	hold := 0
	for _, secret := range m.secrets {
		for n := len(secret) - 1; n > hold; n-- {
			if bytes.HasSuffix(data, secret[:n]) {
				hold = n
			}
		}
	}
	m.held = bytes.Clone(data[len(data)-hold:])
	return data[:len(data)-hold]
}
