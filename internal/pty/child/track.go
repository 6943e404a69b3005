package child

import "time"

// Without a subreaper, a descendant must be seen while its parent lives. Scans
// are frequent after input or output, and grow rarer while the program is quiet.
const (
	// minScanPause is shorter than the life of most programs that start a daemon.
	minScanPause = 10 * time.Millisecond
	// maxScanPause keeps the cost of an idle session near nothing.
	maxScanPause = 500 * time.Millisecond
)

// remembered scans now, and returns the descendants that might be lost otherwise.
func (m *monitor) remembered() []process {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.sampler.remember()
}

// track scans until nothing of the tree is left.
func (c *Child) track() {
	for pause := minScanPause; len(c.monitor.remembered()) > 0; {
		time.Sleep(minScanPause)
		select {
		case <-c.stirred:
			pause = minScanPause
		case <-time.After(pause - minScanPause):
			pause = min(2*pause, maxScanPause)
		}
	}
}

// notify leaves a signal in a channel with room for one.
func notify(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}
