#!/bin/sh
# shellcheck disable=SC2154 # common.sh sets $scratch.
# Comes after common.sh in the scripts that turn a work tree into a Git tree. Lists have one name a line, quoted as Git does.

# Sets $path from a name as Git quotes it. POSIX sh cannot read names that end in NUL.
unquote() {
  path=$1
  case $1 in \"*)
    # shellcheck disable=SC2059 # Git's escapes are printf's.
    path=$(printf "x$(printf %s "$1" | sed 's/^"//; s/"$//; s/\\\\/\\134/g; s/\\"/\\042/g; s/%/%%/g')x")
    path=${path#x}
    path=${path%x}
    ;;
  esac
}

# Makes Git work on a copy of the index from here on. Its time is kept, or Git would trust entries that it should not.
copy_index() {
  if [ -f "$1/index" ]; then cp -p "$1/index" "$scratch/index"; fi
  export GIT_INDEX_FILE="$scratch/index"
}

# A partial clone lacks the content of files that it never checked out, and has no remote here to fetch it from.
write_tree() {
  git write-tree --missing-ok
}

# Adds the names on its input to the file $unsaved, if the script keeps one.
not_saved() {
  while IFS= read -r left; do printf '%s%s\n' "${folder-}" "$left"; done >>"${unsaved:-/dev/null}"
}

# Prints the names on its input, except the user's large files that are still as they were given. The index "outpost-large"
# lists those.
without_large_files() (
  large=$(git rev-parse --absolute-git-dir)/outpost-large
  [ -f "$large" ] || exec cat
  cp -p "$large" "$scratch/large"
  export GIT_INDEX_FILE="$scratch/large"
  git update-index -q --refresh >/dev/null 2>&1 </dev/null || :
  git diff-files --name-only 2>/dev/null | sort >"$scratch/large.changed"
  git ls-files | sort | comm -23 - "$scratch/large.changed" >"$scratch/large.same"
  sort | comm -23 - "$scratch/large.same"
)

# Lets Git read the file or folder at $path, which would otherwise be lost with the workspace. Only OUTPOST_MAY_CHMOD allows that,
# since the files may be the user's own, or in use by an agent.
make_readable() {
  [ -n "${OUTPOST_MAY_CHMOD-}" ] && [ ! -h "./$path" ] && chmod -R u+rX "./$path" 2>/dev/null
}

# Lists the untracked files in $scratch/others, and the folders that Git could not open in $scratch/shut.
list_others() {
  git ls-files -o --exclude-standard >"$scratch/others" 2>"$scratch/errors" || { cat "$scratch/errors" >&2; return 1; }
  sed -n "s/^warning: could not open directory '\(.*\)': [^:]*$/\1/p" "$scratch/errors" >"$scratch/shut"
}

# Usage: add_all SUBMODULES [OPTION]
# Stages all files that Git can read. SUBMODULES is "dirty" to stage each submodule's commit too, or "all" to leave them alone.
# New nested repositories are left out. They end in a slash in $scratch/others.
add_all() {
  git diff-files --name-only --diff-filter=D --ignore-submodules=dirty >"$scratch/changed"
  if [ -s "$scratch/changed" ]; then git update-index --force-remove --stdin <"$scratch/changed"; fi
  list_others || return
  if [ -s "$scratch/shut" ]; then
    while IFS= read -r path; do make_readable || :; done <"$scratch/shut"
    list_others || return
    not_saved <"$scratch/shut"
  fi
  git diff-files --name-only --ignore-submodules="$1" >"$scratch/changed"
  sed '/\/"\{0,1\}$/d' "$scratch/others" | without_large_files >>"$scratch/changed"
  shift
  set -- update-index --add --remove --replace "$@" --stdin
  if ! git "$@" <"$scratch/changed" 2>"$scratch/errors"; then
    while IFS= read -r name; do
      unquote "$name"
      if [ -h "./$path" ] || [ -d "./$path" ] || { [ -f "./$path" ] && { [ -r "./$path" ] || make_readable; }; }; then
        printf '%s\n' "$name"
      else
        printf '%s\n' "$name" | not_saved
      fi
    done <"$scratch/changed" >"$scratch/readable"
    git "$@" <"$scratch/readable" 2>"$scratch/errors" || { cat "$scratch/errors" >&2; return 1; }
  fi
  # Git takes no name that some system would read as ".git".
  sed -n 's/^Ignoring path //p' "$scratch/errors" | not_saved
}
