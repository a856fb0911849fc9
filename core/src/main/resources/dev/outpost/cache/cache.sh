# shellcheck shell=sh
# Finds what a sandbox has added to some directories. It follows downloads.sh, and runs where their paths start.
# Usage: ACTION OWN CHANGES DIRECTORY...
# OWN is the path of the archive to make. CHANGES, if it exists, shows only what was written over the layers, and is quick to list.
#   note     makes the directories, and lists what they hold
#   pack     archives what is new since then, and prints the archive's size if there is any
#   migrate  prints the size of an archive with what "pack" would take of the one at CHANGES, which is of state format 1
set -eu
export LC_ALL=C
action=$1 own=$2 changes=$3
shift 3

# Lists with the function $1, where that is quickest.
list() {
  (
    lister=$1
    shift
    if [ -d "$changes" ]; then cd "$changes"; fi
    for directory; do "$lister" "$directory"; done
  ) | sort
}

everything() { entries "$1" \( -type f -o -type d -o -type l \); }

# Files are left out and never deleted, since a directory may be a mount or a link that leads to the user's own.
pack() {
  list everything "$@" | comm -13 "$own.before" - >"$own.new"
  if [ -s "$own.new" ] && holds_downloads "$1"; then
    list list_downloads "$@" | uniq | comm -12 "$own.new" - >"$own.kept"
    mv "$own.kept" "$own.new"
  fi
  if [ -s "$own.new" ]; then
    tar -cf "$own" --no-recursion -T "$own.new"
    wc -c <"$own"
  fi
}

case $action in
note)
  mkdir -p "$@"
  # From now on the folder is among the changes.
  touch . 2>/dev/null || :
  list everything "$@" >"$own.before"
  ;;
pack) pack "$@" ;;
migrate)
  mkdir "$own.all"
  : >"$own.before"
  (cd "$own.all" && if tar -xof "$changes" "$@" 2>/dev/null; then pack "$@"; fi)
  chmod -R u+w "$own.all"
  rm -rf "$own.all"
  ;;
esac
