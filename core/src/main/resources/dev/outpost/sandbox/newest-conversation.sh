#!/bin/sh
# Usage: MARK TEXT PATTERN...
# Of the files that the patterns match and that are newer than MARK, prints the name and the start of the newest that holds TEXT.
newest=$1 mark=$1 text=$2
shift 2
IFS=
for pattern; do
  for file in $pattern; do
    # shellcheck disable=SC3013 # POSIX has -nt since 2024, and the shells for much longer.
    if [ -f "$file" ] && [ "$file" -nt "$newest" ] && grep -qF -e "$text" "$file"; then newest=$file; fi
  done
done
if [ "$newest" != "$mark" ]; then
  printf '%s\n' "$newest"
  head -c 1000 "$newest"
fi
