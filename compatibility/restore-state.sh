#!/bin/sh
# Turns a fixture of make-state.sh into DIRECTORY/state, for OUTPOST_HOME, and the repository DIRECTORY/repo.
# DIRECTORY/printed gets what that release printed. The directory's path must hold no "|", "&" or backslash.
#
# Usage: compatibility/restore-state.sh FIXTURE DIRECTORY
set -eu
[ $# = 2 ] || { echo "usage: $0 FIXTURE DIRECTORY" >&2 && exit 2; }
fixture=$(cd "$1" && pwd)
mkdir -p "$2"
cd -P "$2"
root=$PWD

git init -q --initial-branch=main --template= repo
git -C repo fast-import --quiet <"$fixture/repository.txt"
git -C repo reset -q --hard
cp "$fixture"/checkout/* repo

mkdir -m 700 state
cp -R "$fixture/home/." state
cp -R "$fixture/printed" printed
while read -r folder; do mkdir -p "state/${folder#home/}"; done <"$fixture/empty-folders.txt"
for folder in state/workspaces/*/tree/dot-git; do mv "$folder" "${folder%/*}/.git"; done
grep -rlF @ROOT@ state printed | while read -r file; do
  sed "s|@ROOT@|$root|g" "$file" >edited && mv edited "$file"
done

# checksum LENGTH: the start of the input's SHA-256, by which Outpost names these files.
checksum() { { sha256sum 2>/dev/null || shasum -a 256; } | cut -c "1-$1"; }
claim=state/repositories/repo/$(printf 'the checkout %s' "$root/repo" | checksum 16)
mv state/repositories/repo/checkout "$claim"
mv state/repositories/repo/checkout.owner "$claim.owner"
mv state/repositories/repo "state/repositories/$(printf %s "$root/repo/.git" | checksum 16)"
for group in state/groups/*; do
  mv "$group" "state/groups/$(printf '%s\0%s' "$root/repo/.git" "${group##*/}" | checksum 20)"
done
