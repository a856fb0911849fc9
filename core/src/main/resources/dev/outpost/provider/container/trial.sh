# shellcheck shell=sh
# Prints the first thing that a run would miss: a command, or "mount" if the folder $1 is not the host's.
for tool in git tar grep sed; do
  command -v "$tool" >/dev/null || { echo "$tool"; exit; }
done
if [ -n "$1" ] && [ -x "$1" ] && [ ! -e "$1/mounted" ]; then echo mount; fi
