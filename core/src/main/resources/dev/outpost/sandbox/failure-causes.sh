#!/bin/sh
# Usage: [COMMAND]
# Prints "KEY VALUE" lines on what may have made a command fail: memory, room on the disks, and where a login shell finds COMMAND.
cd /sys/fs/cgroup 2>/dev/null && {
  cat memory.events memory/memory.oom_control | sed -n 's/^oom_kill /killed /p'
  cat memory.max memory/memory.limit_in_bytes | sed 's/^/memory /'
  cd "$OLDPWD" || exit
} 2>/dev/null
free() {
  df -Pk "$2" 2>/dev/null | sed -n "\$s/.* \([0-9][0-9]*\)  *[0-9][0-9]*% .*/$1 \1/p"
}
free workspace .
free home "$HOME"
if [ -n "${1-}" ] && ! command -v "$1" >/dev/null; then
  shell=$(command -v bash) || shell='sh'
  # shellcheck disable=SC2016 # The login shell expands it.
  "$shell" -lc 'echo; command -v "$1"' sh "$1" 2>/dev/null </dev/null | sed -n '$s|^/|login /|p'
fi
