package child

import (
	"testing"
	"time"
)

func TestDrainLimits(t *testing.T) {
	type spell struct {
		state drainState
		lasts time.Duration
	}
	tests := []struct {
		name    string
		spells  []spell
		waitsOn bool
	}{
		{"a person reads in a pager", []spell{{drainBlocked, time.Hour}}, true},
		{"sort works on a large input", []spell{{drainWorking, 20 * time.Second}}, true},
		{"a filter pauses after each line", []spell{{drainAsleep, time.Second}, {drainAdvancing, 0}, {drainAsleep, time.Second}}, true},
		{"a daemon holds the pipe open", []spell{{drainUnsure, time.Second}}, false},
		{"a job wakes now and then", []spell{{drainAsleep, time.Second}, {drainWorking, 0}, {drainAsleep, time.Second}}, false},
		{"a job spins", []spell{{drainWorking, time.Minute}}, false},
	}
	for _, test := range tests {
		spent := timeSpent{}
		waitsOn := true
		for _, s := range test.spells {
			waitsOn = spent.spend(s.state, s.lasts)
		}
		if waitsOn != test.waitsOn {
			t.Errorf("%s: the wait goes on: %v, want %v", test.name, waitsOn, test.waitsOn)
		}
	}
}
