# shellcheck shell=sh
# All that a transport's command line holds. A line of input says what to run. It either replaces this shell, and the
# rest of the input is then that command's, or it reads no input and is followed by another line.
# shellcheck disable=SC2034 # The line spells its newlines with this variable.
outpost_newline='
'
while IFS= read -r outpost_line; do
  eval "$outpost_line" || exit
done
