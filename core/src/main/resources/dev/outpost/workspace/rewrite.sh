#!/bin/sh
# shellcheck disable=SC2154 # common.sh sets $scratch.
# Usage: TIP KEPT...
# Makes each commit again that TIP has beyond the KEPT ones, with the same files, and prints the new tip. If TIP is HEAD, that moves.
# A commit gets the author OUTPOST_NAME and OUTPOST_EMAIL and the trailer OUTPOST_TRAILER, where those are set, and keeps
# its id if it has them. With OUTPOST_SIGN it is committed anew, and signed.
make_scratch
name=$1
tip=$(git rev-parse -q --verify "$name^{commit}") || exit 0
shift
git rev-list --ignore-missing --reverse --topo-order --parents "$tip" --not "$@" -- >"$scratch/commits"

current() {
  if [ -f "$scratch/$1" ]; then cat "$scratch/$1"; else echo "$1"; fi
}

while read -r commit parents <&3; do (
  changed=$OUTPOST_SIGN
  set --
  for parent in $parents; do
    now=$(current "$parent")
    [ "$now" = "$parent" ] || changed=yes
    set -- "$@" -p "$now"
  done
  git log -1 --encoding=UTF-8 --date=raw --pretty='format:%an%n%ae%n%ad%n%cn%n%ce%n%cd%n%B' "$commit" -- >"$scratch/old"
  {
    read -r author
    read -r email
    read -r written
    read -r committer
    read -r committer_email
    read -r committed
    cat >"$scratch/message"
  } <"$scratch/old"
  if [ -n "$OUTPOST_NAME" ] && [ "$author <$email>" != "$OUTPOST_NAME <$OUTPOST_EMAIL>" ]; then
    author=$OUTPOST_NAME email=$OUTPOST_EMAIL changed=yes
  fi
  if [ -n "$OUTPOST_TRAILER" ] && ! grep -qxF -e "$OUTPOST_TRAILER" "$scratch/message"; then
    [ -z "$(tail -c 1 "$scratch/message")" ] || echo >>"$scratch/message"
    git interpret-trailers --in-place --no-divider --where end --if-exists add --if-missing add --trailer "$OUTPOST_TRAILER" "$scratch/message"
    changed=yes
  fi
  [ -n "$changed" ] || exit 0
  export GIT_AUTHOR_NAME="$author" GIT_AUTHOR_EMAIL="$email" GIT_AUTHOR_DATE="@$written"
  if [ -n "$OUTPOST_SIGN" ]; then
    set -- "$@" -S
  else
    export GIT_COMMITTER_NAME="$committer" GIT_COMMITTER_EMAIL="$committer_email" GIT_COMMITTER_DATE="@$committed"
  fi
  git -c i18n.commitEncoding=UTF-8 commit-tree "$@" "$commit^{tree}" <"$scratch/message" >"$scratch/$commit"
) done 3<"$scratch/commits"

new=$(current "$tip")
if [ "$name" = HEAD ] && [ "$new" != "$tip" ]; then git update-ref -m 'outpost: mark the commits' HEAD "$new" "$tip"; fi
echo "$new"
