# shellcheck shell=sh
# Runs a command with the prefix $1 at the end of the PATH, which only the sandbox knows.
PATH=$PATH:$1/bin
shift
exec "$@"
