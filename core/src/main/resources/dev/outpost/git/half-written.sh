#!/bin/sh
# Usage: [BLOB PATH]...
# Deletes each file that holds only the start of what Git would write there for the blob.
while [ $# -gt 0 ]; do
  if [ -f "./$2" ] && [ ! -h "./$2" ] && [ -r "./$2" ]; then
    size=$(($(wc -c <"./$2")))
    if [ "$size" = 0 ] || git cat-file --filters --path="$2" "$1" 2>/dev/null | head -c "$size" | cmp -s - "./$2"; then
      rm -f "./$2"
    fi
  fi
  shift 2
done
