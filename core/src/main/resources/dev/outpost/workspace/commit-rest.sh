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
    # An unfinished merge, rebase or cherry-pick stays so, or its conflict markers would land.
    if git rev-parse -q --verify MERGE_HEAD >/dev/null; then conclude_merge || exit 0; fi
    [ -z "$(git ls-files --unmerged)" ] || exit 0
    head=$(git rev-parse -q --verify HEAD) || head=
    committed=$(if [ -n "$head" ]; then git rev-parse 'HEAD^{tree}'; else git mktree </dev/null; fi)
    copy_index "$(git rev-parse --absolute-git-dir)"
    add_all dirty
    base=$2
    if [ "$base" = HEAD ]; then base=$committed; fi
    git diff-index --cached --no-renames --ignore-submodules=none --ita-invisible-in-index "$base" -- >"$scratch/changes"
    sed 's/^:[0-7]* \([0-7]*\) [0-9a-f]* \([0-9a-f]*\) [A-Z]/\1 \2/' "$scratch/changes" >"$scratch/entries"
    # In a partial clone, read-tree would fetch every file of the tree.
    git ls-tree -r "$committed" >"$scratch/committed"
    rm -f "$GIT_INDEX_FILE"
    cat "$scratch/committed" "$scratch/entries" | git update-index --index-info
    tree=$(write_tree)
    unset GIT_INDEX_FILE
    if [ "$tree" != "$committed" ]; then
      commit=$(git commit-tree ${head:+-p "$head"} -m "$message" "$tree")
      git update-index --index-info <"$scratch/entries"
      git update-index -q --refresh >/dev/null 2>&1 || :
      git update-ref -m "commit: $message" HEAD "$commit"
    fi
  ) fi
  shift 2
done
