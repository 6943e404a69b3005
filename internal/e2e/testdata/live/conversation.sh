# shellcheck shell=bash disable=SC2016
# A conversation of 20 turns with the real Claude Code, whose side is in conversation.json.

# talk STATUS ARGUMENT... makes one call, which must have that status, and keeps its JSON.
talk() {
	local want=$1 status=0
	shift
	claude-pipe --keep chat -p --output-format json --timeout 2m "$@" >~/reply 2>~/notices </dev/null || status=$?
	[ "$status" = "$want" ] || fail "$* has status $status"
}
fail() { echo "$1" && cat ~/notices ~/reply && exit 1; }
has() { jq -e "$@" ~/reply >/dev/null || fail "not so: $*"; }
id() { jq -r .pending.id ~/reply; }
# answers TEXT ARGUMENT... wants that exact answer.
answers() {
	talk 0 "${@:2}"
	has --arg want "$1" '.result == $want and .source == "transcript"'
}
# asks COMMAND ARGUMENT... wants a request to run that.
asks() {
	talk 1 "${@:2}"
	has --arg want "$1" '.state == "permission" and .pending.input.command == $want'
}
heard() { grep -qrF "$1" ~/.claude/projects || fail "Claude has not had $1"; }

answers 'Hello, `__you__`.' 'Hello there.'

asks 'touch granted-1' 'Make a file.'
asks 'touch granted-1' --allow toolu_other
asks 'touch granted-1' --answer Yes
answers 'It is **made**.' --allow "$(id)"

asks 'rm notes.txt' 'Remove the notes.'
talk 1 --deny "$(id)"
has '.state == "interrupted" and .permission_denials[0].tool_input.command == "rm notes.txt"'
answers 'As you \\ wish.' 'Never mind.'

asks $'touch granted-2\ntouch granted-3' 'Do two things.'
first=$(id)
asks 'touch refused' --allow "$first"
asks 'touch refused' --allow "$first"
talk 1 --deny "$(id)"
has '.state == "interrupted"'

talk 1 'Write and edit.'
has '.pending.name == "Write"'
talk 1 --allow "$(id)"
has '.pending.input.new_string == "three"'
answers 'Written, and _edited_.' --allow "$(id)"

asks 'touch granted-5' 'Send a helper.'
answers 'The helper is `__done__`.' --allow "$(id)"

talk 1 'Ask me.'
has '.state == "dialog" and .pending.input.questions[0].question == "Which database?"'
talk 1 --answer Oracle
answers 'Using *that*.' --answer SQLite
heard '"Which database?":"SQLite"'

talk 1 'Ask me more.'
answers 'Noted: 1. all' --answer Logs --answer Mail --answer-text 'Elm, "I" think'
heard '"Which extras?":"Logs, Mail"'
heard '"Which name?":"Elm, \"I\" think"'

talk 1 'Make a plan.'
if jq -e '.pending.name == "EnterPlanMode"' ~/reply >/dev/null; then talk 1 --allow "$(id)"; fi # an older release asks
has '.state == "dialog" and .pending.name == "ExitPlanMode"'
answers 'The plan is __agreed__.' --answer "$(jq -r '.options[0]' ~/reply)"

asks 'touch granted-6' 'Make another file.' # the plan has changed no mode
answers 'That is made too.' --allow "$(id)"

talk 124 --timeout 5s 'Be long.'
talk 0 --interrupt
answers 'Short.' 'Be short.'

answers 'All `60` are fixed.' "$(seq -f 'Finding %g.' 60)"
heard 'Finding 1.\nFinding 2.\nFinding 3.\nFinding 4.'
echo plum | vtrender --rows 2 --cols 10 --format png >~/shot.png
answers 'It is `small`.' $'How large is this?\n'~/shot.png

answers 'Define __init__.' 'What next?'
talk 0 --command /clear
answers 'Define __main__.' 'What next?'
asks 'touch granted-7' 'Once more.'
answers 'Made after the /clear.' --allow "$(id)"

talk 1 'Start a server.'
answers 'It is `up`.' --leave-background --allow "$(id)"
answers 'Good*bye*.' --leave-background 'Goodbye.'
talk 0 --end

grep -q prompt_input_exit ~/ended || fail 'the SessionEnd hook has not run'
echo *
