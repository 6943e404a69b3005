//go:build !macmodel

package child

import (
	"os"
	"slices"
	"testing"
)

func TestACensusFindsChildrenThatStartLater(t *testing.T) {
	r := start(t, "sh", "-c", `read x; (sleep 600 &); sleep 600 & echo both started; read x`)
	c := census{tree: r.tree}
	c.update()
	r.send("\n")
	r.awaitText("both started")
	c.update()
	if jobs := c.children[r.tree.Leader]; len(jobs) != 1 {
		t.Errorf("the program's children are %v", jobs)
	}
	if ours := c.children[os.Getpid()]; len(ours) != 2 || !slices.Contains(ours, r.tree.Leader) {
		t.Errorf("our children are %v, and should be the program and its orphan", ours)
	}
}
