# shellcheck shell=sh
# Fits a devcontainer's image to a sandbox, whose user has another id. It runs as root, in a build.
# Arguments: the devcontainer's user, and its workspace folder.
set -eu
account=$(while IFS=: read -r name _ id _ _ home _; do
  if [ "$name" = "$1" ] || [ "$id" = "$1" ]; then echo "$name:$id:$home"; fi
done </etc/passwd | head -n 1)
IFS=: read -r name id home <<END
$account
END
case $1:$name in
*[!0-9]*:) echo "The image has no user $1." >&2 && exit 1 ;;
esac
if [ "${id:-0}" != 0 ]; then
  find / -xdev -user "$id" ! -type l -exec chmod a+rwX {} +
  echo "$name" >/etc/outpost-user
fi
if [ -d "$home" ] && [ "$home" != / ]; then
  chmod -R a+rwX "$home"
  echo "$home" >/etc/outpost-home
fi
case $2 in
/outpost | /outpost/*) ;;
/?*) if [ ! -e "$2" ] || rmdir "$2" 2>/dev/null; then mkdir -p "$(dirname "$2")" && ln -s /outpost/workspace "${2%/}"; fi ;;
esac
