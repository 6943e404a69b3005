package folder

import (
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

func TestOnlyOneCallerHasTheTurn(t *testing.T) {
	f := Folder{t.TempDir()}
	var holders atomic.Int32
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			for range 100 {
				release, err := f.Reserve(t.Context(), "chat")
				if err != nil {
					t.Error(err)
					return
				}
				if n := holders.Add(1); n != 1 {
					t.Errorf("%d callers have the turn", n)
				}
				runtime.Gosched()
				holders.Add(-1)
				release()
			}
		})
	}
	callers.Wait()
	if left, _ := os.ReadDir(f.path); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestTheTurnOutlastsItsSession(t *testing.T) {
	f := Folder{t.TempDir()}
	release, err := f.Reserve(t.Context(), "chat")
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	if err := f.Remove("chat"); err != nil {
		t.Fatal(err)
	}
	if !f.IsReserved("chat") {
		t.Error("removing the session has freed a turn that a caller still has")
	}
}
