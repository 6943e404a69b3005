package child

import (
	"math"
	"testing"
	"testing/synctest"
)

// On macOS, a killed leader with unread output stays until the owner of its terminal has gone.
func TestAProcessThatWaitsForItsOwnerIsUnblocked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const noSuchPid = math.MaxInt32
		left := []process{{identity: identity{pid: noSuchPid}}}
		k := newKiller(DefaultGrace, func([]process) []process { return left }, left)
		k.unblock = func() { left = nil }
		if err := k.run(left); err != nil {
			t.Error(err)
		}
	})
}
