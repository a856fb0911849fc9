# shellcheck shell=sh
# Stands in for the user's shell: runs a program on the terminal, then reads a line. Notes go to the directory $1.
notes=$1
shift
trap : INT
stty rows 30 cols 100
stty -g >"$notes/settings"
tty >"$notes/device"
# shellcheck disable=SC2016 # The inner shell expands these.
sh -c 'echo "$$" >"$0/pid"; exec "$@"' "$notes" "$@"
echo "$?" >"$notes/status"
IFS= read -r line
echo "The shell read <$line>"
exec sleep 600
