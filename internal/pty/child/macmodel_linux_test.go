//go:build macmodel

package child

import (
	"strings"
	"testing"
)

func TestOrphansAreEndedWithoutATableOfProcesses(t *testing.T) {
	t.Setenv(sandboxVariable, "1")
	wantOrphanEnded(t, "in the group", "nohup")
	wantOrphanEnded(t, "in a session of its own", "setsid")
}

func TestEndWithoutATableEndsWhatItFindsAndFails(t *testing.T) {
	t.Setenv(sandboxVariable, "1")
	r := start(t, "cat")
	if err := r.tree.End(Grace{}); err == nil || !strings.Contains(err.Error(), "sandbox") {
		t.Errorf("got %v", err)
	}
	r.await("the end", r.hasExited)
}
