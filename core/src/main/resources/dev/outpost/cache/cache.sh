# shellcheck shell=sh
# Moves a cache between its directories and its archive. It follows downloads.sh.
# Usage: ACTION OWN SHARED DIRECTORY...
# OWN is this sandbox's copy of the archive. SHARED is the archive in the volume, or empty if the host keeps it.
#   take      copies the shared archive, and prints the copy's checksum, or nothing if there is no archive
#   unpack    unpacks the copy, and prints "damaged" if that fails
#   migrate   does the same for an archive of state format 1, and leaves out what "pack" would
#   drop      deletes the copy
#   pack      makes a new copy and prints its checksum and size, unless nothing has changed since "unpack"
#   publish   replaces the shared archive with the copy
set -eu
action=$1 own=$2 shared=$3
shift 3
# Without the stamp the archive is missing or of no use, so it is replaced even if nothing has changed.
stamp=$own.unpacked

checksum() {
  line=$(sha256sum <"$own")
  echo "${line%% *}"
}

# Files are left out and never deleted, since a directory may be a mount or a link that leads to the user's own.
archive() {
  if holds_downloads "$1"; then
    for directory; do
      echo "$directory"
      list_downloads "$directory"
    done >"$own.list"
    tar -cf "$own" --no-recursion -T "$own.list"
  else
    tar -cf "$own" "$@"
  fi
}

case $action in
take)
  mkdir -p "$@"
  if [ -f "$shared" ] && [ -r "$shared" ]; then cat "$shared" >"$own"; fi
  if [ -f "$own" ]; then checksum; fi
  ;;
unpack)
  if tar -xof "$own" "$@" 2>/dev/null; then
    : >"$stamp"
  else
    chmod -R u+w "$@"
    rm -rf "$@"
    mkdir -p "$@"
    echo damaged
  fi
  rm -f "$own"
  ;;
migrate)
  mkdir "$own.all"
  if (cd "$own.all" && tar -xof "$own" "$@" 2>/dev/null && archive "$@"); then tar -xof "$own"; else echo damaged; fi
  chmod -R u+w "$own.all"
  rm -rf "$own.all" "$own"
  ;;
drop)
  rm -f "$own"
  ;;
pack)
  mkdir -p "$@"
  if [ -f "$stamp" ] && [ -z "$(find "$@" -newer "$stamp" | head -n 1)" ]; then exit; fi
  archive "$@"
  checksum
  wc -c <"$own"
  ;;
publish)
  # What a run that was killed while it saved has left.
  find "${shared%/*}" -name 'cache.tar.*' -mtime +0 -exec rm -f {} +
  next=$(mktemp "$shared.XXXXXX")
  trap 'rm -f "$next"' EXIT
  cat "$own" >"$next"
  chmod 644 "$next"
  if [ -d "$shared" ]; then rm -rf "$shared"; fi
  mv -f "$next" "$shared"
  ;;
esac
