#!/bin/sh
# Usage: BRANCH COMMIT
# Merges the user's branch, as it is at that commit. A conflict is left for the agent to resolve, and the commit is printed.
# In the current mode the agent works on a branch of that name itself, which must not move.
[ "$(git symbolic-ref -q HEAD)" = "refs/heads/$1" ] || git update-ref "refs/heads/$1" "$2"
git merge -q --no-edit --autostash --no-verify-signatures -m "Merge branch '$1'" "$2" >&2 || git rev-parse -q --verify MERGE_HEAD
