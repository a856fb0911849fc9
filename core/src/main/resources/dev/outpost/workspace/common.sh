#!/bin/sh
# Comes before every other script of this folder.
set -eu
export LC_ALL=C

git() {
  command git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c gc.auto=0 -c submodule.recurse=false \
    -c core.quotePath=true -c core.safecrlf=false -c core.splitIndex=false -c index.sparse=false \
    -c core.untrackedCache=false -c core.bigFileThreshold=32m -c log.showSignature=false "$@"
}

# Enters a repository. Should its .git be broken, Git must not go on to the one above.
enter() {
  cd -P "$1"
  export GIT_CEILING_DIRECTORIES="${PWD%/*}"
}

make_scratch() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
}

# Unless the program is there, prints its name and exits with the status that says so.
need() {
  (unset -f git; command -v "$1" >/dev/null) || { echo "$1"; exit 97; }
}
