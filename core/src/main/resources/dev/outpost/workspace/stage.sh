#!/bin/sh
# Usage: ACTION COMMIT STATE PART...
# Gives a check the files of one commit and nothing else, but for the ignored files that setup steps made.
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

stage() {
  top=$(git rev-parse -q --verify refs/stash) || top=
  { git symbolic-ref -q HEAD || echo HEAD; git rev-parse HEAD; } >"$saved"
  if [ "$(git rev-parse HEAD)" = "$want" ] && is_clean; then return; fi
  git stash push -q -u
  if [ "$(git rev-parse -q --verify refs/stash)" != "$top" ]; then git rev-parse refs/stash >"$saved.stashed"; fi
  echo "$want" >"$saved.moved"
  # Not a checkout, whose entry in the reflog would pass for work that the agent abandoned.
  git update-ref --no-deref HEAD "$want"
  git reset -q --hard
}

# What was done on top of the staged commit cannot stay in the files, so it goes on a branch, which is collected.
save_changes() {
  if ! is_clean; then
    add_all
    git update-ref --no-deref HEAD "$(git commit-tree -p HEAD -m 'Changes made during the check' "$(git write-tree)")"
  fi
  if [ "$(git rev-parse HEAD)" != "$(cat "$saved.moved")" ]; then
    git update-ref "refs/heads/during-check-$(git rev-parse --short HEAD)" HEAD
  fi
}

unstage() {
  if [ "$action" = leave-visited ] && [ -e "$saved.moved" ]; then save_changes; fi
  if [ "$action" = leave ] || [ -e "$saved.moved" ]; then
    git reset -q --hard
    git clean -fdq
    { read -r branch; read -r head; } <"$saved"
    if [ "$branch" = HEAD ]; then
      git update-ref --no-deref HEAD "$head"
    else
      git symbolic-ref HEAD "$branch"
      if [ "$action" = leave ]; then git update-ref HEAD "$head"; fi
    fi
    git reset -q --hard
  fi
  if [ -e "$saved.stashed" ]; then
    read -r stash <"$saved.stashed"
    git stash apply -q --index "$stash"
    if [ "$(git rev-parse -q --verify refs/stash)" = "$stash" ]; then git stash drop -q; fi
  fi
  rm -f "$saved" "$saved.stashed" "$saved.moved"
}

copy() {
  to=$state/tree/$part
  own=$(git rev-parse --path-format=absolute --git-common-dir)
  mkdir -p "$to"
  git init -q --template= --object-format="$(git rev-parse --show-object-format)" "$to"
  echo "$own/objects" >"$to/.git/objects/info/alternates"
  if [ -f "$own/shallow" ]; then cp "$own/shallow" "$to/.git"; fi
  git -c core.quotePath=false ls-files -oi --exclude-standard --directory | while IFS= read -r path; do
    if [ -e "./$path" ] && [ ! -e "$to/$path" ]; then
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
    case $action in enter) stage ;; leave*) unstage ;; copy*) copy ;; esac
  ) >&2
done
echo "$where"
