# shellcheck shell=sh
# Prints the addresses that take a connection from the pod: those given, or else the cluster's API and its name servers.
# Git is the one network client that every sandbox has. It traces its request once it is connected.
if [ $# = 0 ]; then
  # shellcheck disable=SC2046 # One word for each address.
  set -- $({
    echo "$KUBERNETES_SERVICE_HOST $KUBERNETES_SERVICE_PORT"
    sed -n 's/^nameserver[[:space:]]*\([^[:space:]]*\).*/\1 53/p' /etc/resolv.conf
  } 2>/dev/null | sed -n -e '/^127\./d' -e 's/^\(.*:.*\) /[\1] /' -e 's/^\(..*\) \(..*\)/\1:\2/p')
fi
command -v git >/dev/null && command -v timeout >/dev/null || exit 127
for address; do
  if GIT_TRACE_PACKET=1 timeout 2 git ls-remote "git://$address/" 2>&1 | grep -q git-upload-pack; then echo "$address"; fi &
done
wait
