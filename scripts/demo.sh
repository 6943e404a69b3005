#!/usr/bin/env bash
# What make demo runs: the whole pipeline on a recording of Claude Code, and then a real bash through ptyrepl.
# shellcheck disable=SC2016 # the expansions in single quotes are for the inner shells
set -euo pipefail
cd "$(dirname "$0")/.."

recording=testdata/claude/corpus/2.1.358-inline-status-tool-bash/raw.bin

# replay draws the recording, and then stays open as Claude Code does. The
# capture ends because the recording reports that the turn is done.
replay=(sh -c 'stty raw -echo; cat "$1"; exec cat >/dev/null' replay "$recording")

echo '1. A REPLAYED RECORDING of Claude Code 2.1.358, made against a mock API. No account is used.'
echo
echo '$ ptycap -- REPLAY | vtrender --rows 40 --cols 120'
ptycap -- "${replay[@]}" | vtrender --rows 40 --cols 120
echo
echo '$ ptycap -- REPLAY | vtrender --rows 40 --cols 120 | claudeparse --source screen'
ptycap -- "${replay[@]}" | vtrender --rows 40 --cols 120 | claudeparse --source screen
echo
echo '2. A real, interactive bash as a filter: commands in, their output out.'
echo
echo '$ COMMANDS | ptyrepl --format json -- bash --norc'
printf '%s\n' 'answer=$((6 * 7))' 'echo "$answer"' 'test -t 1 && echo this is a terminal' |
	ptyrepl --format json --env HISTFILE=/dev/null --env PROMPT_COMMAND= -- bash --norc
