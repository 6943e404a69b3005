package session

import (
	"context"
	"time"

	"terminal-capture/internal/vt/screen"
)

// How long a starting program must be calm, with no output and no CPU use, to
// be taken as ready. The less it has shown of itself, the longer.
const (
	calmReading  = 10 * time.Millisecond // it is blocked reading the terminal
	calmDrawnRaw = 100 * time.Millisecond
	calmDrawn    = 300 * time.Millisecond
	calmRaw      = 500 * time.Millisecond
	calmBlank    = 2 * time.Second

	// A program that is never calm is taken as ready all the same.
	maxAfterDrawing = 2 * time.Second
	maxStartup      = 30 * time.Second

	// No event tells of a change of mode or of CPU use, so start-up is sampled.
	sampleEvery = 25 * time.Millisecond
)

// AwaitStart returns when the program has drawn and settled, so that input will
// not be lost to its start-up. Once it has, later calls return at once.
func (s *Session) AwaitStart(ctx context.Context) error {
	var lastCPU time.Duration
	var drawn time.Time
	busy := s.started
	for pause := time.Millisecond; !s.keyboard.ready.Load() && s.reading.Err() == nil; pause = min(2*pause, sampleEvery) {
		s.mu.Lock()
		hasText, waited := len(screen.TrimBlank(s.term.Screen().Lines)) > 0, s.waited
		s.mu.Unlock()
		now, silence, raw, reading := time.Now(), s.silence(), s.child.Discipline().Raw, s.child.Reading()
		if waited && (raw || reading) || reading && silence >= calmReading {
			break
		}
		if pause == sampleEvery || pause == time.Millisecond {
			activity := s.child.Activity()
			cpu, runnable := activity.CPU, activity.Busy
			if runnable || cpu != lastCPU && pause == sampleEvery {
				busy = now
			}
			lastCPU = cpu
		}
		if hasText && drawn.IsZero() {
			drawn = now
		}
		if min(silence, now.Sub(busy)) >= calmNeeded(hasText, raw) ||
			hasText && now.Sub(drawn) >= maxAfterDrawing || now.Sub(s.started) >= maxStartup {
			break
		}
		if err := s.Sleep(ctx, pause); err != nil {
			return err
		}
	}
	s.SkipStart()
	return nil
}

// SkipStart declares the program ready, for a caller that has its own way to know.
func (s *Session) SkipStart() { s.keyboard.ready.Store(true) }

func calmNeeded(drawn, raw bool) time.Duration {
	switch {
	case drawn && raw:
		return calmDrawnRaw
	case drawn:
		return calmDrawn
	case raw:
		return calmRaw
	}
	return calmBlank
}

// AwaitText returns when the screen is not blank.
func (s *Session) AwaitText(ctx context.Context) error {
	return s.watch(ctx, func(time.Time) (bool, time.Time) {
		return len(screen.TrimBlank(s.term.Screen().Lines)) > 0, time.Time{}
	})
}
