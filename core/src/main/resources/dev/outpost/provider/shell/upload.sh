# shellcheck shell=sh
# Stores the input as the file $1. The host appends the text $2, since a cut stream would otherwise look complete.
set -e
if [ -d "$1" ]; then
  echo "It is a directory." >&2
  exit 1
fi
part=${1%/*}/.outpost-$2
mkdir -p "${1%/*}/"
umask 077
trap 'rm -f "$part"' EXIT
trap 'exit 143' TERM
cat >"$part"
if ! tail -c "${#2}" "$part" | grep -qF "$2"; then
  echo "The transfer was cut." >&2
  exit 1
fi
# With nothing to copy, dd truncates where it would start to write.
dd if=/dev/null of="$part" bs=1 seek=$(($(wc -c <"$part") - ${#2})) 2>/dev/null
mv -f "$part" "$1"
