# shellcheck shell=sh
# All that a transport's command line holds. The first line of input says what to run; the rest is that command's.
# shellcheck disable=SC2034 # The line spells its newlines with this variable.
outpost_newline='
'
IFS= read -r outpost_line && eval "$outpost_line"
