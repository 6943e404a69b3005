package child

import "time"

// track keeps sight of the program's descendants on a system without a
// subreaper. It ends when none of them is left.
func (c *Child) track() {
	pause := minScanPause
	for len(c.monitor.scan()) > 0 {
		time.Sleep(minScanPause) // however much input and output there is
		select {
		case <-c.hadIO:
			pause = minScanPause
		case <-time.After(pause - minScanPause):
			pause = min(2*pause, maxScanPause)
		}
	}
}

// scan looks for new descendants, and returns all that are tracked. With a subreaper, none needs to be.
func (m *monitor) scan() []process {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.sampler.scan()
}
