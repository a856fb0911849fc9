#!/bin/sh
# Usage: PATTERN...
# Prints the regular files that the patterns match.
IFS=
for pattern; do
  for file in $pattern; do
    if [ -f "$file" ] && [ ! -h "$file" ]; then printf '%s\n' "$file"; fi
  done
done
