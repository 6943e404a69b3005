package match

// A Search looks for a pattern in one frame after another. It reads each line that has scrolled off once.
type Search struct {
	log     *Log
	pattern Pattern
	from    int // the first line that is still searched
}

// Search starts at a line, or at the top of the marked screen if that is later.
func (l *Log) Search(pattern Pattern, from int) *Search {
	return &Search{log: l, pattern: pattern, from: max(from, l.mark.first)}
}

// Next returns the first match that is on the screen, or has scrolled off it.
func (s *Search) Next(v View) (m Match, found bool) {
	const enough = 2 // in case the first is held back
	for _, m := range s.pattern.Find(s.log.Page(s.from, v), enough) {
		if !v.holdsBack(m) {
			return m, true
		}
	}
	s.from = max(s.from, s.log.reachBack(s.pattern))
	return Match{}, false
}
