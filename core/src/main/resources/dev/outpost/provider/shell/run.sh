# shellcheck shell=sh
# Runs a command between a start marker and an end marker with its status, on both output streams.
# Arguments: the sandbox's own PATH, the marker's token, the directory, the command.
# It sets no variable, because any name could be one of the command's.

report() {
  printf '\036%s%3s' "$1" "$2"
  printf '\036%s%3s' "$1" "$2" >&4
}

run() {
  # Outlives a TERM to report the status. The command does not inherit a handler.
  trap : TERM
  report "$2" ---
  (
    exec 2>&4 4>&-
    cd "$3" && shift 3 && exec "$@"
  )
  report "$2" "$?"
}

# The relays keep this shell, and so the transport, alive while a child that was left behind holds the output.
# Without them that child would die of SIGPIPE at its next line.
relay() {
  trap '' TERM
  PATH=$1 exec cat
}

trap : TERM
# The shell prints "Killed" on its own stderr when a signal ends a child. That is not the command's output.
exec 5>&2 2>/dev/null
{ run "$@" 4>&1 >&3 3>&- 5>&- | relay "$1" >&5 3>&-; } 3>&1 | relay "$1"
