package escape

const (
	// MaxParams is how many parameters are kept; xterm keeps 30. Later ones are ignored.
	MaxParams = 32
	// MaxValue caps a parameter, as in xterm, so that no count can cost much.
	MaxValue = 65535
)

// A Sequence is an ESC sequence or a control sequence. In CSI ? 2026 $ p,
// Private is '?', the one parameter is 2026, Intermediate is '$' and Final is 'p'.
type Sequence struct {
	Private      byte // one of < = > ? before the parameters, or 0
	Intermediate byte // the byte before Final, or 0; nothing we act on has two
	Final        byte

	malformed bool
	count     int    // parameters begun, which stops one past MaxParams
	colons    uint64 // bit i is set if parameter i follows a colon
	params    [MaxParams + 1]int32
}

// Len returns the number of parameters, empty ones included.
func (s *Sequence) Len() int { return min(s.count, MaxParams) }

// Param returns parameter i, or 0 if it is empty or absent.
func (s *Sequence) Param(i int) int {
	if i >= s.Len() {
		return 0
	}
	return int(s.params[i])
}

// Count returns parameter i as a count or a position, whose default is 1.
func (s *Sequence) Count(i int) int { return max(s.Param(i), 1) }

// IsSub reports whether parameter i is joined to the one before by a colon.
func (s *Sequence) IsSub(i int) bool { return i < s.Len() && s.colons>>i&1 != 0 }

func (s *Sequence) reset() {
	s.Private = 0
	s.Intermediate = 0
	s.malformed = false
	s.count = 0
	s.colons = 0
	s.params[0] = 0 // addSeparator clears each later one
}

// rejectAfterIntermediate is called for each byte but the final one, which alone may follow an intermediate.
func (s *Sequence) rejectAfterIntermediate() {
	if s.Intermediate != 0 {
		s.malformed = true
	}
}

// addDigits adds the digits that data starts with to the current parameter, and returns how many there are.
func (s *Sequence) addDigits(data []byte) (n int) {
	s.rejectAfterIntermediate()
	s.count = max(s.count, 1)
	value := s.params[s.count-1]
	for ; n < len(data) && isDigit(data[n]); n++ {
		value = min(value*10+int32(data[n]-'0'), MaxValue)
	}
	s.params[s.count-1] = value
	return n
}

func (s *Sequence) addSeparator(b byte) {
	s.rejectAfterIntermediate()
	s.count = min(max(s.count, 1)+1, MaxParams+1)
	s.params[s.count-1] = 0
	if b == ':' {
		s.colons |= 1 << (s.count - 1)
	}
}

func (s *Sequence) addIntermediate(b byte) {
	s.rejectAfterIntermediate()
	s.Intermediate = b
}

func (s *Sequence) addPrivate(b byte) {
	s.rejectAfterIntermediate()
	if s.count > 0 || s.Private != 0 { // a private marker must come first
		s.malformed = true
	}
	s.Private = b
}
