package session

import "errors"

const (
	// maxReplies bounds the answers that wait for a program that does not read them.
	maxReplies = 1024

	// closePaste is an empty reply. Sending it sends writer.unsentBracket.
	closePaste = ""
)

// reply queues the terminal's answer to a query, or drops it if the queue is full.
func (s *Session) reply(answer string) {
	s.queuedReplies.Add(1)
	select {
	case s.replies <- answer:
	default:
		s.queuedReplies.Add(-1)
	}
}

// writeReplies has a goroutine of its own, so that a program that does not read
// cannot stop its output from being read. It ends with the output.
func (s *Session) writeReplies() {
	for {
		select {
		case reply := <-s.replies:
			// A program that has gone, or does not read, needs no answer. But it does need the end of a paste.
			err := s.transmit(s.reading, reply)
			for reply == closePaste && errors.Is(err, ErrNotReading) {
				err = s.transmit(s.reading, reply)
			}
			s.queuedReplies.Add(-1)
		case <-s.reading.Done():
			return
		}
	}
}
