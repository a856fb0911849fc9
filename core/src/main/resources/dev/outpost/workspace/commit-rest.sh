#!/bin/sh
# shellcheck disable=SC2154 # common.sh sets $scratch.
# Usage: MESSAGE [PART BASE]...
# In each part, commits the files that differ from BASE: the user's pending edits, or HEAD.
message=$1
shift

# Commits a merge whose conflicts the agent resolved in the files alone. A conflict without markers, such as that of a binary
# or deleted file, counts as resolved only if the agent has told Git so.
conclude_merge() {
  git diff --name-only --diff-filter=U -z >"$scratch/conflicts"
  if [ -s "$scratch/conflicts" ]; then
    # shellcheck disable=SC2016 # The inner shell expands these.
    xargs -0 -n 1 sh -c 'git cat-file -e ":3:$1" && ours=$(git rev-parse -q --verify ":2:$1") && [ -f "./$1" ] &&
      [ "$ours" != "$(git hash-object -- "$1")" ] && ! grep -q "^<<<<<<< " "./$1"' sh <"$scratch/conflicts" || return
    git update-index -z --stdin <"$scratch/conflicts" || return
  fi
  git commit -q --no-edit --no-gpg-sign --cleanup=strip >&2
}

while [ $# -gt 0 ]; do
  if [ -e "$1/.git" ]; then (
    enter "$1"
    make_scratch
    # An unfinished merge stays so, or its conflict markers would land.
    if git rev-parse -q --verify MERGE_HEAD >/dev/null; then conclude_merge || exit 0; fi
    copy_index "$(git rev-parse --absolute-git-dir)"
    add_all
    git diff-index --cached -z --no-renames --name-only "$2" -- >"$scratch/paths"
    git read-tree HEAD
    git update-index --add --remove --replace -z --stdin <"$scratch/paths"
    tree=$(git write-tree)
    unset GIT_INDEX_FILE
    if [ "$tree" != "$(git rev-parse 'HEAD^{tree}')" ]; then
      commit=$(git commit-tree -p HEAD -m "$message" "$tree")
      git update-index --add --remove --replace -z --stdin <"$scratch/paths"
      git update-ref -m "commit: $message" HEAD "$commit"
    fi
  ) fi
  shift 2
done
