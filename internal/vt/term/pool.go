package term

// A textID stands for a cluster or a link in a cell. Zero is no text.
type textID int32

// A pool interns the texts that do not fit in a cell.
type pool struct {
	ids   map[string]textID
	texts []string
	bytes int
}

func (p *pool) intern(text []byte) textID {
	if len(text) == 0 {
		return 0
	}
	if id, ok := p.ids[string(text)]; ok {
		return id
	}
	if p.ids == nil {
		p.ids = map[string]textID{}
	}
	const overhead = 64 // about what the map and the slice spend on an entry
	p.texts = append(p.texts, string(text))
	p.bytes += len(text) + overhead
	id := textID(len(p.texts))
	p.ids[p.texts[id-1]] = id
	return id
}

func (p *pool) text(id textID) string {
	if id == 0 {
		return ""
	}
	return p.texts[id-1]
}

// internCluster returns the rune that stands for text in a cell.
func (p *pool) internCluster(text []byte) rune { return clusterBase + rune(p.intern(text)) }

// cluster returns the text that such a rune stands for.
func (p *pool) cluster(r rune) string { return p.text(textID(r - clusterBase)) }

// minPool is how many bytes of dead texts may pile up before they are dropped.
const minPool = 1 << 20

// compactPool drops the texts that nothing refers to, once enough have piled up to
// pay for a walk over every cell. No cell or pen may be held across the call.
func (t *Terminal) compactPool() {
	slack := max(minPool, t.size.Rows*t.size.Cols*8)
	if t.pool.bytes < 2*t.poolLive+slack {
		return
	}
	for _, g := range t.grids() {
		g.openAll() // which may add to the pool
	}
	old := t.pool
	t.pool = pool{}
	moved := make([]textID, len(old.texts)+1) // the new id for each old one
	move := func(id textID) textID {
		if id != 0 && moved[id] == 0 {
			moved[id] = t.pool.intern([]byte(old.text(id)))
		}
		return moved[id]
	}
	moveCell := func(c *cell) {
		c.link = move(c.link)
		if isCluster(c.r) {
			c.r = clusterBase + rune(move(textID(c.r-clusterBase)))
		}
	}
	for _, g := range t.grids() {
		for y := range g.rows {
			row := *g.edit(y)
			for x := range row {
				moveCell(&row[x])
			}
		}
	}
	moveCell(&t.last.cell)
	t.pen.link = move(t.pen.link)
	t.poolLive = t.pool.bytes
}
