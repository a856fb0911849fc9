# shellcheck shell=sh
# Starts the inner engine, and prints "ready" once it answers. It begins as root, and only to set these files.
# Arguments, either of which may be empty: the gateway's address, and that of a mirror of Docker Hub.
set -eu
chmod 666 /dev/net/tun || :
cat >/etc/containers/containers.conf <<END
[containers]
default_sysctls = []
cgroups = "disabled"
http_proxy = false
log_driver = "k8s-file"
[engine]
cgroup_manager = "cgroupfs"
events_logger = "file"
[network]
default_rootless_network_cmd = "slirp4netns"
END
echo 'unqualified-search-registries = ["docker.io"]' >/etc/containers/registries.conf
if [ -n "$2" ]; then
  case $2 in http:*) insecure=true ;; *) insecure=false ;; esac
  mirror=${2#*://}
  printf '[[registry]]\nlocation = "docker.io"\n[[registry.mirror]]\nlocation = "%s"\ninsecure = %s\n' "${mirror%/}" "$insecure" \
    >>/etc/containers/registries.conf
fi

as_engine() {
  setpriv --reuid engine --regid engine --clear-groups env -i PATH="$PATH" HOME=/home/engine XDG_RUNTIME_DIR=/tmp/engine \
    http_proxy="$gateway" https_proxy="$gateway" "$@"
}
gateway=$1
as_engine mkdir -p -m 700 /tmp/engine
(
  until curl --silent --fail --noproxy '*' --output /dev/null http://127.0.0.1:2375/_ping; do sleep 0.1; done
  echo ready
) &
as_engine podman system service --time 0 tcp://127.0.0.1:2375
