# shellcheck shell=sh
# The PermissionRequest hook. It publishes its input, and prints the decision that claude-pipe writes to a FIFO.
# The FIFO has a reader before the input appears, so a request whose FIFO has no reader is over.
# The hook has a session of its own, so the loop ends it if Claude Code is killed.
(while kill -0 "$$" && sleep 2; do kill -0 "$PPID" || kill "$$"; done) </dev/null >/dev/null 2>&1 &
request=$(mktemp -d "$CLAUDE_PLUGIN_ROOT/../requests/XXXXXXXXXX") &&
	mkfifo "$request/decision" &&
	exec 3<>"$request/decision" &&
	cat >"$request/partial" &&
	mv "$request/partial" "$request/input" &&
	exec head -n 1 <&3
