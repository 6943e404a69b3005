#!/bin/sh
# Types into an interactive bash, recalls the line with the Up key, edits it, and prints the screen.
# shellcheck disable=SC2016 # the arithmetic is for that bash
set -eu
capture=$(mktemp)
trap 'rm -f "$capture"' EXIT

ptycap --env 'PS1=demo> ' --env HISTFILE=/dev/null --env BASH_SILENCE_DEPRECATION_WARNING=1 \
	--expect 'demo>' --line 'echo $((6*7))' \
	--expect 'demo>' --key Up --key Left --key Left --line 0 \
	--expect 'demo>' --key Ctrl+D \
	-- bash --norc >"$capture"
vtrender "$capture"
