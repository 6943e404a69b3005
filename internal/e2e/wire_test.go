package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"strings"
	"testing"

	"terminal-capture/internal/host/wire"
)

func TestHostRefusesWhatItDoesNotKnow(t *testing.T) {
	sh := newShell(t)
	t.Chdir(sh.dir) // the socket's whole path may be too long
	sh.run("ptyctl -s old run -- puppet say:ready upto:. hang; ptyctl wait ready")
	for _, c := range []struct{ request, want string }{
		{`{"version":1,"op":"text"}`, "uses protocol version 2, not 1"},
		{`{"version":2,"op":"teleport"}`, `does not know the operation "teleport"`},
		{`{"version":2,"op":"act","steps":[{"name":"send","text":"eA=="}],"unless":{"text":"ready"}}`, `unknown field "unless"`},
		{`{"version":2,"op":"act","steps":[{"name":"wait-blinking"}],"timeout":1}`, `does not know the step "wait-blinking"`},
		{`{"version":2,"op":"text"}`, ""},
	} {
		conn, err := net.Dial("unix", "sessions/old.sock")
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintln(conn, c.request)
		line, _ := bufio.NewReader(conn).ReadString('\n')
		conn.Close()
		if c.want == "" {
			if line != `{"text":"ready\n"}`+"\n" {
				t.Errorf("after the refusals, the screen is %s", line)
			}
			continue
		}
		var response wire.Response
		if err := json.Unmarshal([]byte(line), &response); err != nil || response.Error == nil {
			t.Fatalf("%s is not refused: %s", c.request, line)
		}
		if response.Error.Class != wire.Mismatch || !strings.Contains(response.Error.Message, c.want) {
			t.Errorf("%s is answered with %s", c.request, line)
		}
	}
}
