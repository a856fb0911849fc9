#!/bin/sh
# Usage: ARCHIVE CHECKSUM DIRECTORY
# Unpacks the archive over what the directory holds, which may be a prepared environment, unless the archive was damaged on its way.
need tar
need cksum
checksum=$(cksum <"$1")
if [ "${checksum%%[!0-9]*}" != "$2" ]; then
  echo "It arrived damaged." >&2
  exit 1
fi
mkdir -p "$3"
tar -xof "$1" -C "$3"
rm "$1"
