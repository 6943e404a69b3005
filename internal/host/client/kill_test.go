package client

import (
	"encoding/json"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"terminal-capture/internal/host/folder"
)

// From another PID namespace, a live host has a lock and no pid that can be seen.
func TestKillFailsWhileTheHostKeepsItsLock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sessions, err := Open(filepath.Join(t.TempDir(), "sessions"))
		if err != nil {
			t.Fatal(err)
		}
		lock, err := sessions.Claim("hidden")
		if err != nil {
			t.Fatal(err)
		}
		const noSuchPid = math.MaxInt32
		if err := json.NewEncoder(lock).Encode(folder.Record{Host: noSuchPid, Created: time.Now()}); err != nil {
			t.Fatal(err)
		}
		if err := sessions.Kill("hidden"); err == nil || !strings.Contains(err.Error(), "cannot kill process") {
			t.Errorf("with the lock held, Kill gives %v", err)
		}

		lock.Close()
		if err := sessions.Kill("hidden"); err != nil {
			t.Errorf("with the lock gone, Kill gives %v", err)
		}
		if left, _ := sessions.IDs(); len(left) > 0 {
			t.Errorf("%q is left", left)
		}
	})
}
