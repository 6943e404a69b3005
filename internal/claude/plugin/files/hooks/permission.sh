# shellcheck shell=sh
# The PermissionRequest hook. It publishes its input, and prints the decision that claude-pipe writes to a FIFO.
# The FIFO has a reader before the input appears, so a request whose FIFO has no reader is over.
request=$(mktemp -d "$CLAUDE_PLUGIN_ROOT/../requests/XXXXXXXXXX") &&
	mkfifo "$request/decision" &&
	exec 3<>"$request/decision" &&
	cat >"$request/partial" &&
	mv "$request/partial" "$request/input" &&
	exec head -n 1 <&3
