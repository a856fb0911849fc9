# shellcheck shell=sh
# Runs a command on the terminal, and writes its status to a file, since a client's own status may mean anything.
# Arguments: the sandbox's own PATH, the file, the directory, the rows, the columns, the command.
# It sets no variable, because any name could be one of the command's.

# The keys that send these are meant for the command, which does not inherit a handler.
trap : INT QUIT TERM
# Hides the "Killed" that the shell prints on its own stderr when a signal ends a child.
exec 5>&2 2>/dev/null
# Docker sends the size only after the start, and never when the host's terminal has none.
[ "$(PATH=$1 stty size)" != '0 0' ] || PATH=$1 stty rows "$4" cols "$5"
(
  exec 2>&5 5>&-
  cd "$3" && shift 5 && exec "$@"
)
echo "$?" >"$2"
