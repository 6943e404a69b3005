package folder

import (
	"crypto/rand"
	"strings"

	"terminal-capture/internal/host/wire"
)

const (
	maxID   = 40
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits  = "0123456789"
)

// NewID returns a random id, such as s4kq7zt2.
func NewID() string { return "s" + strings.ToLower(rand.Text()[:7]) }

// CheckID refuses an invalid session id. An id starts with a letter, so a pid is never a valid id.
func CheckID(id string) error {
	if consistsOf(id, digits) {
		return wire.Errorf(wire.NoSession, "%q is a number, not a session id; use the session_id that run printed, not the pid", id)
	}
	isWord := consistsOf(id, letters+digits+"_-") && consistsOf(id[:1], letters)
	if !isWord || len(id) > maxID {
		const form = "an id starts with a letter, and has up to %d letters, digits, _ and -"
		return wire.Errorf(wire.NoSession, "%q is not a session id: "+form, id, maxID)
	}
	return nil
}

// consistsOf reports whether text is not empty, and has only allowed characters.
func consistsOf(text, allowed string) bool { return text != "" && strings.Trim(text, allowed) == "" }
