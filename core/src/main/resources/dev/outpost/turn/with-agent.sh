# shellcheck shell=sh
# Runs a command with the prefix $1 at the start of the PATH, which only the sandbox knows.
PATH=$1/bin:$PATH
shift
exec "$@"
