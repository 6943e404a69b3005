package state

import (
	"testing"
	"time"
)

func TestTimeInWhichWeWereStoppedDoesNotCount(t *testing.T) {
	before := Observation{At: time.Now(), IsIdle: true, Elapsed: time.Second, Silent: time.Second, Idle: time.Second}
	after := Observation{At: before.At.Add(time.Hour), IsIdle: true}
	after.Follow(before)
	if longest := max(after.Elapsed, after.Silent, after.Idle); longest > 2*time.Second {
		t.Errorf("%v have been counted", longest)
	}
}
