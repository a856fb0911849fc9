# shellcheck shell=sh
# Puts a layer's files in a sandbox. Each but "look" prints "damaged" if the archive is, and deletes it.
#   look MARKER                 prints "shown" if the sandbox has that file
#   unpack ARCHIVE PLACE        unpacks it there
#   add ARCHIVE PLACE           does the same, and keeps the files that are there
#   fill ARCHIVE FOLDER MARKER  unpacks it into a folder of the present directory, which is a volume, and makes the marker
set -eu

unpack() {
  if ! tar -xof "$1" -C "$2" ${3+"$3"}; then
    if tar -tf "$1" >/dev/null 2>&1; then exit 1; fi
    echo damaged
  fi
  rm -f "$1"
}

case $1 in
look) if [ -e "$2" ]; then echo shown; fi ;;
unpack) unpack "$2" "$3" ;;
add) if tar --version 2>/dev/null | grep -q GNU; then unpack "$2" "$3" --skip-old-files; else unpack "$2" "$3"; fi ;;
fill)
  mkdir -m 700 "$3"
  unpack "$2" "$3"
  mkdir -p "$(dirname "$4")"
  : >"$4"
  # The host is about to record that the volume is complete, and that must still hold after a power cut.
  sync -f . 2>/dev/null || sync
  ;;
esac
