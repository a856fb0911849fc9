#!/bin/sh
# shellcheck disable=SC2154,SC2030,SC2031 # common.sh sets $scratch, and subshells keep their variables on purpose.
# Usage: [SUBMODULE COMMIT]...
# Makes one commit of all that the repository at OUTPOST_PART holds, and changes no ref, index or file.
# Prints "KEY VALUE" lines, then "pack" and a pack of what the commits in OUTPOST_KNOWN lack.
# A large pack is left in the file OUTPOST_SPOOL, if that is set, and the last line is then "spooled".
# OUTPOST_GIVEN, if set, has the files that the agent was given. Those that it has since made Git ignore are listed.
# What Git cannot read is left out, and listed as "unsaved".
# Without OUTPOST_KNOWN this is the user's own repository: only the files and the index are saved, and nothing is packed.
export GIT_AUTHOR_NAME=Outpost GIT_AUTHOR_EMAIL=outpost@localhost
export GIT_COMMITTER_NAME=Outpost GIT_COMMITTER_EMAIL=outpost@localhost

# Keeps a commit as a further parent, under a name for the message.
keep() {
  printf '%s %s\n' "$1" "$2" >>"$scratch/kept"
}

# Saves the nested repository at $path, named $name, and sets $inner to its commit. The user's own stay where they are.
keep_nested() {
  inner=
  if [ -z "$OUTPOST_KNOWN" ] || printf '%s\n' "$OUTPOST_USERS_NESTED" | grep -qxF -e "$name"; then return; fi
  inner=$(
    outer=$scratch
    unset GIT_INDEX_FILE
    enter "./$path"
    git rev-parse --git-dir >/dev/null 2>&1 || exit 0
    top='' folder=${folder-}$name/
    make_scratch
    look
    save
    # Its history cannot be complete, so only its files are kept.
    if [ "$(git rev-parse --is-shallow-repository)" = true ] || git config --get-regexp '\.promisor$' >/dev/null; then
      work=$(git commit-tree -m "Files of a repository with partial history" "$tree")
    fi
    echo "$work" | git pack-objects -q --revs --stdout >"$outer/nested.pack"
    git ls-tree -r --name-only "$tree" >"$outer/nested.files"
    echo "$work"
  )
  if [ -z "$inner" ]; then
    if grep -qxF -e "$name" "$scratch/repositories"; then printf '%s\n' "$name" | not_saved; fi
    return
  fi
  empty=$(git mktree </dev/null)
  if [ ${#inner} = ${#empty} ]; then git index-pack --stdin <"$scratch/nested.pack" >/dev/null; else convert_nested; fi
  keep "$inner" "nested repository $name"
}

# One repository cannot hold objects of two hash formats. So the files are hashed again, and the history is kept as a file.
convert_nested() {
  pack=$(git hash-object -w --stdin <"$scratch/nested.pack")
  pack=$(printf '100644 blob %s\thistory.pack\n' "$pack" | git mktree)
  pack=$(git commit-tree -m "The history up to $inner, for git index-pack --stdin" "$pack")
  files=$(
    cd "./$path" || exit
    export GIT_DIR="$directory" GIT_WORK_TREE="$PWD" GIT_INDEX_FILE="$scratch/nested.index"
    rm -f "$GIT_INDEX_FILE"
    git update-index --add --remove --stdin <"$scratch/nested.files"
    write_tree
  )
  inner=$(git commit-tree -p "$pack" -m "Files of a repository with another hash format" "$files")
}

# Sets $tree to the work tree's content. Git would add a nested repository as a bare pointer, or fail on it.
save_files() {
  add_all all
  git ls-files --stage >"$scratch/staged"
  {
    sed -n 's|/$||p; s|/"$|"|p' "$scratch/others"
    sed -n 's/^160000 [0-9a-f]* [0-3].//p' "$scratch/staged"
  } | sort -u >"$scratch/repositories"
  while IFS= read -r name; do
    unquote "$name"
    [ -e "./$path/.git" ] || continue
    commit=$(while [ $# -gt 0 ]; do if [ "$1" = "$path" ]; then echo "$2"; fi; shift 2; done)
    if [ -n "$commit" ]; then
      git update-index --add --cacheinfo "160000,$commit,$path"
      continue
    fi
    keep_nested
    if [ -n "$inner" ]; then
      git update-index --force-remove -- "$path"
      git read-tree --prefix="$path/" "$inner"
    fi
  done <"$scratch/repositories"
  tree=$(write_tree)
}

# The usual end of a turn: all is committed, and no entry is a repository. Finding that out writes no index.
is_clean() {
  [ -n "$head" ] &&
    git ls-files --stage >"$scratch/staged" && ! grep -q '^160000 ' "$scratch/staged" &&
    changes=$(git --no-optional-locks status --porcelain --untracked-files=normal --no-renames 2>&1) && [ -z "$changes" ]
}

# Git does not notice a repository in a folder that has tracked files.
save_hidden_repositories() {
  git ls-tree -r -d --name-only "$tree" >"$scratch/folders"
  while IFS= read -r name; do
    unquote "$name"
    if [ -e "./$path/.git" ] && ! grep -qxF -e "$name" "$scratch/repositories"; then keep_nested; fi
  done <"$scratch/folders"
}

# Keeps the branches, tags, stashes and abandoned detached commits that HEAD does not hold.
save_commits() {
  {
    git for-each-ref --format='%(objectname) %(refname)' ${head:+"--no-merged=$head"} \
      ${top:+"--no-merged=$OUTPOST_START"} refs/heads refs/tags
    if [ -e "$directory/logs/refs/stash" ] || [ -e "$directory/reftable" ] || [ -e "$directory/commondir" ]; then
      if git rev-parse -q --verify refs/stash >/dev/null; then git log -g --format='%H %gd' refs/stash --; fi
    fi
    if [ -f "$directory/logs/HEAD" ]; then
      sed -n 's/.*checkout: moving from \([0-9a-f]\{40,64\}\) to .*/\1 detached HEAD/p' "$directory/logs/HEAD"
    fi
  } >"$scratch/commits"
  while read -r commit name; do
    commit=$(git rev-parse -q --verify "$commit^{commit}") || continue
    if [ -z "$head" ] || ! git merge-base --is-ancestor "$commit" "$head"; then keep "$commit" "$name"; fi
  done <"$scratch/commits"
}

# Sets $directory, $head, and that commit's tree and date, for the repository in the current folder.
look() {
  directory=$(git rev-parse --absolute-git-dir)
  read -r head committed date <<EOF
$(git log -1 --format='%H %T @%ct +0000' HEAD -- 2>/dev/null || :)
EOF
  date=${date:-@1 +0000}
}

# Then sets $index, $tree and $work.
save() {
  # The same state gives the same commit, so that a checkpoint with nothing new sends nothing.
  export GIT_AUTHOR_DATE="$date" GIT_COMMITTER_DATE="$date"
  : >"$scratch/kept"
  : >"$scratch/repositories"
  if is_clean; then
    index=$committed tree=$committed
  else
    copy_index "$directory"
    index=$(write_tree 2>/dev/null) || index=
    save_files "$@"
  fi
  save_hidden_repositories
  if [ -n "$OUTPOST_KNOWN" ]; then save_commits; fi
  if [ -n "$top" ] && [ "$tip" != "$head" ]; then keep "$tip" "$OUTPOST_BRANCH"; fi

  set -- ${head:+-p "$head"}
  if [ -n "$index" ] && [ "$index" != "$committed" ] && [ "$index" != "$tree" ]; then
    set -- "$@" -p "$(git commit-tree "$@" -m "Staged files" "$index")"
  elif [ "$tree" = "$committed" ] && [ ! -s "$scratch/kept" ]; then
    work=$head
    return
  fi
  while read -r commit name; do set -- "$@" -p "$commit"; done <"$scratch/kept"
  work=$(printf 'Uncommitted work\n\n' | cat - "$scratch/kept" | git commit-tree "$@" "$tree")
}

if [ ! -e "$OUTPOST_PART/.git" ]; then
  echo gone
  echo "The workspace's .git was deleted." >&2
  [ "$OUTPOST_PART" != ./ ]
  exit
fi
enter "$OUTPOST_PART"
make_scratch
top=yes unsaved=$scratch/unsaved
look

# The result is HEAD, unless the agent left its branch to look at something else.
tip=$head
if read -r branch <"$directory/HEAD" && [ "$branch" = "ref: refs/heads/$OUTPOST_BRANCH" ]; then
  branch=$head
else
  branch=$(git rev-parse -q --verify "refs/heads/$OUTPOST_BRANCH^{commit}") || branch=
fi
if [ -z "$tip" ]; then
  tip=${branch:-$OUTPOST_START}
elif [ -n "$branch" ] && [ "$branch" != "$tip" ] && ! git merge-base --is-ancestor "$branch" "$tip"; then
  if [ "$branch" != "$OUTPOST_START" ] || git merge-base --is-ancestor "$tip" "$branch"; then tip=$branch; fi
fi

save "$@"
printf 'head %s\ntip %s\nwork %s\n' "${head:-$tip}" "$tip" "$work"
if [ -n "$index" ]; then echo "index $index"; fi
if [ -s "$scratch/kept" ]; then echo extra; fi
if [ -s "$unsaved" ]; then sed 's/^/unsaved /; 1000q' "$unsaved"; fi
if [ -n "$OUTPOST_GIVEN" ]; then
  git diff-tree -r --name-only --no-renames --diff-filter=D "$OUTPOST_GIVEN" "$tree" | while IFS= read -r name; do
    unquote "$name"
    if [ -f "./$path" ]; then printf 'ignored %s\n' "$name"; fi
  done
fi
case " ${OUTPOST_KNOWN:-$work} " in *" $work "*) exit 0 ;; esac

if [ -d "$directory/lfs/objects" ]; then find "$directory/lfs/objects" -type f | sed 's/^/lfs /'; fi
# A partial clone lacks objects. Whether the pack is complete is for the host to say.
pack() {
  {
    echo "$work"
    for commit in $OUTPOST_KNOWN; do
      if git cat-file -e "$commit" 2>/dev/null; then printf '^%s\n^%s^{tree}\n' "$commit" "$commit"; fi
    done
  } | git -c pack.compression=1 \
    pack-objects -q --revs --delta-base-offset --missing=allow-any --stdout
}

if [ -z "${OUTPOST_SPOOL-}" ]; then
  echo pack
  pack
  exit
fi
pack >"$OUTPOST_SPOOL"
if [ $(($(wc -c <"$OUTPOST_SPOOL"))) -gt 1000000 ]; then
  echo spooled
else
  echo pack
  cat "$OUTPOST_SPOOL"
  rm "$OUTPOST_SPOOL"
fi
