package match

// A Search looks for a pattern in successive frames. It reads each scrolled-off line once.
type Search struct {
	log     *Log
	pattern Pattern
	from    int // the first line that is still searched
}

// Search returns a search that starts at line from, or at the top of the checkpoint's screen if that is later.
func (l *Log) Search(pattern Pattern, from int) *Search {
	return &Search{log: l, pattern: pattern, from: max(from, l.checkpoint.first)}
}

// Next returns the first match that is on the screen, or has scrolled off it.
func (s *Search) Next(v View) (m Match, found bool) {
	const enough = 2 // in case the first match is withheld
	for _, m := range s.pattern.Find(s.log.Page(s.from, v), enough) {
		if !v.withholds(m) {
			return m, true
		}
	}
	s.from = max(s.from, s.log.reachBack(s.pattern))
	return Match{}, false
}
