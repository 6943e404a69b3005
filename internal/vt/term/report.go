package term

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"terminal-capture/internal/vt/screen"
)

// reportStart is what comes before the pairs of a status report.
const reportStart = "\x1b]7501;"

// The protocol's limits on a report. All but the last are in bytes.
const (
	maxReport      = 4096 // with its start and its terminator
	maxReportKey   = 16
	maxReportMsg   = 2048 // decoded
	maxReportTitle = 192  // decoded
	maxReportApp   = 32
	maxID          = 128
	maxIDSegment   = 32
	maxIDDepth     = 8
)

// What may stand beside ASCII letters and digits.
const (
	segmentPunctuation = "_.+-"
	valuePunctuation   = "_.+-,/="
)

var blockedKinds = []string{"permission", "question", "auth"}

// parseReport reads the pairs of a status report. Unless ok, nothing of it may be applied.
func parseReport(body string) (id string, status screen.Status, ok bool) {
	for pair := range strings.SplitSeq(body, ":") {
		key, value, isPair := strings.Cut(pair, "=")
		key = strings.Trim(key, " ")
		value = strings.Trim(value, " ")
		if !isPair {
			continue
		}
		if spoilsReport(key, value) {
			return "", screen.Status{}, false
		}
		if !isMadeOf(value, valuePunctuation) {
			continue
		}
		switch key {
		case "id":
			id = value
		case "state":
			status.State = screen.State(value)
		case "kind":
			status.Kind = value
		case "msg":
			status.Msg, _ = decodeText(value) // spoilsReport has checked it
		}
	}
	if status.State != screen.Blocked || !slices.Contains(blockedKinds, status.Kind) {
		status.Kind = ""
	}
	return id, status, status.State.Known()
}

// spoilsReport reports whether a pair makes its whole report void. Other bad pairs are only skipped.
func spoilsReport(key, value string) bool {
	switch key {
	case "id": // if it were skipped, a task's report would pass for the program's own
		return !isID(value)
	case "app":
		return len(value) > maxReportApp
	case "msg":
		return isBadText(value, maxReportMsg)
	case "title":
		return isBadText(value, maxReportTitle)
	}
	return len(key) > maxReportKey
}

// isBadText reports whether a value is too long, or is well formed but holds no line of text.
func isBadText(value string, limit int) bool {
	if len(value) > base64.StdEncoding.EncodedLen(limit) {
		return true
	}
	if !isMadeOf(value, valuePunctuation) {
		return false
	}
	text, ok := decodeText(value)
	return !ok || len(text) > limit
}

// decodeText reads base64, with or without padding. It must hold UTF-8 with no control character.
func decodeText(value string) (text string, ok bool) {
	encoding := base64.RawStdEncoding
	if strings.HasSuffix(value, "=") {
		encoding = base64.StdEncoding
	}
	decoded, err := encoding.DecodeString(value)
	text = string(decoded)
	return text, err == nil && utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

// isID reports whether id is a path such as build/test.
func isID(id string) bool {
	segments := strings.Split(id, "/")
	for _, segment := range segments {
		if segment == "" || len(segment) > maxIDSegment || !isMadeOf(segment, segmentPunctuation) {
			return false
		}
	}
	return len(id) <= maxID && len(segments) <= maxIDDepth
}

// isMadeOf reports whether text has only ASCII letters, digits and the given punctuation.
func isMadeOf(text, punctuation string) bool {
	for _, r := range text {
		isAlphanumeric := r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r))
		if !isAlphanumeric && !strings.ContainsRune(punctuation, r) {
			return false
		}
	}
	return true
}
