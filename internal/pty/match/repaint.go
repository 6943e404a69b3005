package match

import (
	"fmt"
	"unicode/utf8"
)

// A repaintKey is what two matches share if one may be a repaint of the other. Each match has two.
type repaintKey struct {
	line   int
	offset int
	prefix string
	text   string
}

// placeKey is the same for text that has not moved, whatever has changed around it. It counts characters, because a
// spinner's characters differ in their number of bytes:
//
//	⠋ Wait     ->     * Wait
func (m Match) placeKey() repaintKey {
	const maxCounted = 256 // bytes; further along a line, counting them all would take quadratic time
	if m.isSelected {      // a change of style or column makes it a different match
		return repaintKey{line: m.Line, offset: m.Col, prefix: fmt.Sprint(m.Styles), text: m.Text}
	}
	key := repaintKey{line: m.Line, offset: len(m.before), text: m.Text}
	if len(m.before) <= maxCounted {
		key.offset = utf8.RuneCountInString(m.before)
	}
	return key
}

// prefixKey is the same for text that has moved to another line, together with the text before it:
//
//	Menu       ->
//	1                 Menu
//	                  2
func (m Match) prefixKey() repaintKey {
	const (
		anyLine   = -1
		maxPrefix = 64 // bytes
	)
	if m.isSelected { // a selection that has moved is new
		return m.placeKey()
	}
	prefix := m.before[max(len(m.before)-maxPrefix, 0):]
	return repaintKey{line: anyLine, offset: len(m.before), prefix: prefix, text: m.Text}
}

// findSources returns, for each match, the old match that accounts for it, or nil. Each old match is used once. Matches that have not
// been printed since the checkpoint are paired first, because they are certainly old. Unmoved matches are paired before moved matches.
func findSources(matches []Match, old []oldMatch) []*oldMatch {
	sources := make([]*oldMatch, len(matches))
	if len(old) == 0 {
		return sources
	}
	pool := sourcePool{byKey: map[repaintKey][]*oldMatch{}, taken: map[*oldMatch]bool{}}
	for i := range old {
		if !old[i].gone {
			pool.add(&old[i])
		}
	}
	assign := func(written bool, keyOf func(Match) repaintKey) {
		for i, m := range matches {
			if m.written == written && sources[i] == nil {
				sources[i] = pool.take(keyOf(m))
			}
		}
	}
	for _, written := range []bool{false, true} {
		assign(written, Match.placeKey)
		assign(written, Match.prefixKey)
	}
	return sources
}

// A sourcePool hands out each old match once, by either of its keys.
type sourcePool struct {
	byKey map[repaintKey][]*oldMatch
	taken map[*oldMatch]bool
}

func (p sourcePool) add(old *oldMatch) {
	for _, key := range []repaintKey{old.placeKey(), old.prefixKey()} {
		p.byKey[key] = append(p.byKey[key], old)
	}
}

// take returns the first unused old match that has the key, or nil.
func (p sourcePool) take(key repaintKey) *oldMatch {
	for len(p.byKey[key]) > 0 {
		old := p.byKey[key][0]
		p.byKey[key] = p.byKey[key][1:]
		if !p.taken[old] {
			p.taken[old] = true
			return old
		}
	}
	return nil
}
