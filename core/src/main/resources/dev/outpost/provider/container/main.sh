# shellcheck shell=sh
# A container's main process. It runs as root without capabilities, which is enough to change what root owns.
# Arguments: the lifetime in seconds, the user's uid and gid, then the directories that lead to mounts.
end=$(($(date +%s) + $1)) uid=$2 gid=$3
shift 3

# Podman and some images make the root directory read-only for its owner.
[ -w / ] || chmod u+w /
{ [ -d /outpost ] || mkdir /outpost; } && chmod 777 /outpost || exit
for directory; do
  case $directory in /outpost/*) chmod 777 "$directory" ;; esac
done 2>/dev/null
[ $# = 0 ] || chmod a+x "$@" 2>/dev/null
# The host's user must be able to delete what the kernel leaves beside an overlay, and the agent must not reach it.
if [ -d /outpost-overlay ]; then chmod 700 /outpost-overlay && chmod 777 /outpost-overlay/tree/work; fi

# Java and SSH take the home from this file, not from HOME. An engine may have mounted it, so it is written in place.
accounts=$(
  # A devcontainer names its user.
  own=outpost named=
  if [ -f /etc/outpost-user ]; then read -r named </etc/outpost-user; fi
  while IFS=: read -r name password id rest || [ "$name" ]; do
    if [ "$id" = "$uid" ] || [ "$name" = "$named" ]; then own=$name; else printf '%s\n' "$name:$password:$id:$rest"; fi
  done </etc/passwd
  printf '%s\n' "${named:-$own}:x:$uid:$gid::/outpost/home:/bin/sh"
)
printf '%s\n' "$accounts" >/etc/passwd
grep -q "^[^:]*:[^:]*:$gid:" /etc/group || echo "outpost:x:$gid:" >>/etc/group

# This file system is new at every start.
true >/dev/shm/.outpost-ready || exit

# A loop, because an agent that runs as root may end any sleep that it sees.
while left=$((end - $(date +%s))) && [ "$left" -ge 0 ]; do
  sleep $((left + 1))
done
