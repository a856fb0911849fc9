#!/bin/sh
# Makes a Git repository of the sample project, on which to follow the README and the guides.
#
# Usage: scripts/sample-shop.sh DIRECTORY
set -eu
[ $# = 1 ] || { echo "usage: $0 DIRECTORY" >&2 && exit 2; }
[ ! -e "$1" ] || { echo "$1 exists already. Name another directory." >&2 && exit 2; }
cp -R "$(dirname "$0")/../examples/shop" "$1"
cd "$1"
git init -q --initial-branch=main
git config user.name >/dev/null || git config user.name "$(id -un)"
git config user.email >/dev/null || git config user.email "$(id -un)@localhost"
git add .
git commit -qm Start
