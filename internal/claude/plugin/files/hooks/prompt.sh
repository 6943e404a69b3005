# shellcheck shell=sh
# The UserPromptSubmit hook. It records the session's first permission mode, and
# blocks the prompt if claude-pipe has forbidden the current mode for this prompt.
state=$CLAUDE_PLUGIN_ROOT/..
mode=$(LC_ALL=C sed -n 's/.*"permission_mode": *"\([A-Za-z]*\)".*/\1/p')
[ -e "$state/first-mode" ] || printf %s "$mode" >"$state/first-mode"
[ -n "$mode" ] && [ -s "$state/forbidden-modes" ] || exit 0
read -r forbidden <"$state/forbidden-modes"
: >"$state/forbidden-modes"
case " $forbidden " in
*" $mode "*)
	printf %s "$mode" >"$state/blocked-mode"
	echo "claude-pipe does not send this prompt in the permission mode $mode" >&2
	exit 2
	;;
esac
exit 0
