#!/bin/sh
# shellcheck disable=SC2154 # common.sh sets $scratch, and files.sh $path.
# Usage: ACTION COMMIT STATE PART...
# Gives a check the files of one commit and nothing else, but for ignored files and the user's large untracked ones.
#   enter              does so in the workspace
#   leave              undoes that, and removes what the check left
#   leave-visited      undoes it and keeps all changes, since they may be those of someone who attached meanwhile
#   copy               makes a checkout under STATE, and touches no file of the workspace
#   copy-unless-clean  does the same, unless the workspace already is that commit
# Each prints where the check runs. The parts come outermost first.
action=$1 commit=$2 state=$3 workspace=$PWD
shift 3

# The commit of a part, given the tree in which its parent is already staged.
wanted() {
  if [ "$1" = ./ ]; then echo "$commit"; else git -C "$2/$1/.." rev-parse -q --verify "HEAD:./${1##*/}"; fi
}

is_clean() {
  [ -z "$(git --no-optional-locks status --porcelain -unormal)" ]
}

# Writes the files of a tree, and removes the others that the index has. A sparse checkout keeps those outside its
# patterns that were there before, since the agent wrote them.
check_out() {
  git read-tree -u --reset "$1"
  if [ -s "$saved.present" ]; then
    git ls-files -t | sed -n 's/^S //p' | sort | comm -12 - "$saved.present" >"$scratch/outside"
    git update-index --no-skip-worktree --stdin <"$scratch/outside"
    git checkout-index -f -u --stdin <"$scratch/outside" || :
  fi
}

# No stash is used, since Git cannot make one in every state from which it can commit.
stage() {
  rm -f "$saved" "$saved".*
  head=$(git rev-parse -q --verify HEAD) || head=
  if [ "$head" != "$want" ] || ! is_clean; then
    if [ -f .git/index ]; then cp -p .git/index "$saved.index"; fi
    copy_index .git
    add_all all
    write_tree >"$saved.files"
    echo "$want" >"$saved.moved"
  fi
  if [ "$(git config --bool core.sparseCheckout)" = true ]; then git ls-files -t | sed -n 's/^H //p' | sort >"$saved.present"; fi
  # Until this file exists, nothing has changed and there is nothing to undo.
  { git symbolic-ref -q HEAD || echo HEAD; echo "$head"; } >"$saved.next"
  mv "$saved.next" "$saved"
  if [ -e "$saved.moved" ]; then
    # Not a checkout, whose entry in the reflog would pass for work that the agent abandoned.
    git update-ref --no-deref HEAD "$want"
    check_out "$want"
    cp -p "$GIT_INDEX_FILE" .git/index.outpost
    mv .git/index.outpost .git/index
  fi
}

# What was done on top of the staged commit cannot stay in the files, so it goes on a branch, which is collected.
save_changes() {
  add_all all
  tree=$(write_tree)
  if [ "$tree" != "$(git rev-parse -q --verify 'HEAD^{tree}')" ]; then
    git update-ref --no-deref HEAD "$(git commit-tree -p HEAD -m 'Changes made during the check' "$tree")"
  fi
  if [ "$(git rev-parse HEAD)" != "$(cat "$saved.moved")" ]; then
    git update-ref "refs/heads/during-check-$(git rev-parse --short HEAD)" HEAD
  fi
}

unstage() {
  { read -r branch; read -r head; } <"$saved"
  if [ "$action" = leave-visited ] && [ -e "$saved.moved" ] && git rev-parse -q --verify HEAD >/dev/null; then save_changes; fi
  if [ "$action" = leave ] || [ -e "$saved.moved" ]; then
    # The check may have changed what is ignored. Its new files enter the index only so that Git removes them.
    check_out "$(cat "$saved.moved" 2>/dev/null || echo "$head")"
    add_all all --info-only
    check_out "$(cat "$saved.files" 2>/dev/null || echo "$head")"
    if [ -f "$saved.index" ]; then
      cp -p "$saved.index" .git/index.outpost
      mv .git/index.outpost .git/index
      git update-index -q --unmerged --refresh >/dev/null 2>&1 || :
    fi
    if [ "$branch" = HEAD ]; then
      git update-ref --no-deref HEAD "$head"
    else
      git symbolic-ref HEAD "$branch"
      if [ "$action" = leave ] && [ -n "$head" ]; then git update-ref HEAD "$head"; fi
    fi
  fi
  rm -f "$saved" "$saved".*
}

copy() {
  to=$state/tree/$part
  own=$(git rev-parse --path-format=absolute --git-common-dir)
  mkdir -p "$to"
  git init -q --template= --object-format="$(git rev-parse --show-object-format)" "$to"
  echo "$own/objects" >"$to/.git/objects/info/alternates"
  if [ -f "$own/shallow" ]; then cp "$own/shallow" "$to/.git"; fi
  {
    git ls-files -oi --exclude-standard --directory
    GIT_INDEX_FILE=$(git rev-parse --absolute-git-dir)/outpost-large command git -c core.fsmonitor=false ls-files
  } | while IFS= read -r name; do
    unquote "$name"
    if [ -r "./$path" ] && [ ! -e "$to/$path" ]; then
      mkdir -p "$(dirname "$to/$path")"
      cp -pR "./${path%/}" "$to/${path%/}"
    fi
  done
  GIT_INDEX_FILE=$to/.git/index git --work-tree="$to" read-tree -u --reset "$want"
  git -C "$to" update-ref --no-deref HEAD "$want"
}

where=$workspace
if [ "$action" = copy-unless-clean ] && [ "$(git rev-parse HEAD)" = "$commit" ] && is_clean; then set --; fi
case $action in copy*)
  rm -rf "$state"
  mkdir -p "$state"
  if [ $# -gt 0 ]; then where=$state/tree; fi
  ;;
esac

# In each part's Git directory, which lasts as long as the workspace.
saved=.git/outpost-check
for part; do
  [ -e "$part/.git" ] || continue
  case $action in
    leave*) [ -s "$part/$saved" ] || continue ;;
    *) want=$(wanted "$part" "$where") || continue ;;
  esac
  (
    enter "$part"
    make_scratch
    # A Git that was killed, with the agent or with an earlier check, leaves its locks.
    case $action in enter | leave*) rm -f .git/index.lock .git/HEAD.lock ;; esac
    case $action in enter) stage ;; leave*) unstage ;; copy*) copy ;; esac
  ) >&2
done
echo "$where"
