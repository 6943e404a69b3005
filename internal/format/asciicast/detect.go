package asciicast

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"regexp"

	"terminal-capture/internal/format/textenc"
)

// Detect reports whether the input is meant as an asciicast, even a broken one.
// A log of JSON lines is not. It consumes nothing.
//
//	{"version":2,"width":8,"height":2}      yes: a version and a size
//	{"version":2,"wid                       yes: a version, and cut short
//	{"height":2,"stdout":[[1,"a"]           yes: a frame of version 1
//	[1,"o","a"]                             yes: an event, on line 1 or 2
//	{"version":2,"message":"a log line"}    no
//	[1/2] a log line                        no
func Detect(in *bufio.Reader) bool {
	ahead := &textenc.Lookahead{In: in}
	hasText := func(head []byte) bool { return len(bytes.TrimSpace(head)) > 0 }
	head := bytes.TrimSpace(ahead.Until(hasText))
	if bytes.HasPrefix(head, []byte("[")) {
		return startsWithEvent(ahead.Lines(1))
	}
	if !bytes.HasPrefix(head, []byte("{")) {
		return false
	}

	decoder := json.NewDecoder(ahead)
	_, _ = decoder.Token() // the brace
	found := fields{}
	atFrames, err := found.read(decoder)
	isBroken := err != nil && !errors.Is(err, bufio.ErrBufferFull)
	switch {
	case found.hasVersion() && (found.hasSize() || isBroken):
		return true
	case atFrames:
		_, err := readFrame(decoder)
		return err == nil
	case found.hasVersion():
		ahead.Lines(2) // only then is it worth holding up a live log for its second line
	}
	_, rest, _ := bytes.Cut(ahead.Arrived(), []byte{'\n'})
	return startsWithEvent(rest)
}

// startsWithEvent looks for [time, "code", " after any lines of comments.
func startsWithEvent(text []byte) bool {
	return regexp.MustCompile(`\A\s*(#.*\s+)*\[ *\d[\d.e+-]* *, *"[oirmx]" *, *"`).Match(text)
}
