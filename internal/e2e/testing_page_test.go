package e2e

import (
	"bytes"
	"image/png"
	"strings"
	"testing"

	"terminal-capture/internal/fixture"
)

func TestTheWorkedExampleOfScreenTests(t *testing.T) {
	t.Parallel()
	fixture.Need(t, "dialog", "make", "patch")
	const page = "docs/testing.md"
	scripts, texts := codeBlocks(t, page, "sh"), codeBlocks(t, page, "text")
	sh := newShell(t)
	sh.run(scripts[0])
	sh.prints(codeBlocks(t, "README.md", "sh")[1]+"cat chosen", "copy")

	// The outer ptycap is the person.
	sh.run("ptycap --rows 24 --cols 80 --wait Delete --key Down --key Down --key Enter --wait-exit -- " + texts[0])
	sh.prints("cat save.steps", texts[1])
	sh.prints("rm chosen; ptycap --script save.steps -- ./app >/dev/null; cat chosen", "copy")

	checkConsole(sh, codeBlocks(t, page, "console")[0])
	sh.write("Makefile", codeBlocks(t, page, "make")[0])
	sh.run(strings.Join(scripts[1:], ""))

	sh.run("sed -i.old s/Delete/Remove/ app; sed -i.old s/10s/3s/ save.steps")
	sh.fails(2, "make test 2>errors")
	if _, err := png.Decode(bytes.NewReader(fixture.Read(t, sh.dir, "save.png"))); err != nil {
		t.Errorf("save.png: %v", err)
	}
	sh.prints("grep -c '^[-+][^-+]' errors", "2\n")
	sh.run("patch -p0 <errors; sed -i.old s/3s/10s/ save.steps; make test")
}
