#!/bin/sh
# Usage: PLACEMENT WHERE [PART PENDING STAGED]...
# Checks each part out, with the files of the tree PENDING as uncommitted changes and the tree STAGED as its index.
# Either may be HEAD. If WHERE is "in-place" the files are there already.
placement=$1 where=$2
shift 2

uses_lfs() {
  git config filter.lfs.process >/dev/null && git grep -q 'filter=lfs' HEAD -- '*.gitattributes'
}

check_out() {
  git -c core.checkStat=default -c core.trustCtime=true read-tree -u --reset "$1"
}

# A recycled tree comes with its index. Git keeps a file whose id is the same, even where its bytes should now differ:
# when the attributes have changed, or when the user has since fetched what an LFS pointer names.
bring_up_to_date() {
  if ! git diff-index --cached --quiet "$1" -- '*.gitattributes'; then
    check_out "$1"
    rm .git/index
  elif uses_lfs; then
    check_out "$1"
    git ls-files -z ':(attr:filter=lfs)' | git update-index -z --force-remove --stdin
  fi
}

need git
# An engine on another machine may mount an empty folder of its own instead of failing.
if [ "$placement" = MOUNTED ] && [ ! -f .git ] && [ ! -e .git/HEAD ] && [ -x . ]; then exit 98; fi
# An engine that loses the mount over .git would leave the real one open to the agent.
if [ "$placement $where" = 'MOUNTED in-place' ] && [ -d .git ] && [ ! -e .git/outpost-cover ]; then exit 96; fi
# Docker Desktop can show mounted files as root's, at any moment.
if [ "$placement" = MOUNTED ]; then (cd / && git config --global --add safe.directory '*') || :; fi

while [ $# -gt 0 ]; do
  (
    enter "$1"
    if [ -f .git/seed.pack ]; then
      git index-pack --stdin <.git/seed.pack >/dev/null
      rm .git/seed.pack
      # Tells Git that the objects which this pack names and lacks are missing on purpose.
      if git config remote.promisor.promisor >/dev/null; then
        for pack in .git/objects/pack/*.pack; do : >"${pack%.pack}.promisor"; done
      fi
    fi
    if ! command -v git-lfs >/dev/null && uses_lfs; then need git-lfs; fi
    if [ "$where" != in-place ]; then
      if [ -f .git/index ]; then bring_up_to_date "$2"; fi
      check_out "$2"
      if [ "$2" != HEAD ]; then git reset -q; fi
    fi
    if [ "$3" != HEAD ]; then
      git read-tree --reset "$3"
      git update-index -q --refresh >/dev/null || :
    fi
    large=.git/outpost-large
    if [ -f .git ]; then large=$(git rev-parse --absolute-git-dir)/outpost-large; fi
    # Git notes the files' times, so that later steps need not read them again.
    if [ -f "$large" ]; then (export GIT_INDEX_FILE="$large"; git update-index -q --refresh >/dev/null) || :; fi
  )
  shift 3
done
