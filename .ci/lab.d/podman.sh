# shellcheck shell=bash
# Rootful Podman. It has no daemon: two files give it its own storage and networks.
: "${state:?}" "${clean_env:?}"

podman_variables=("CONTAINERS_CONF=$state/podman/containers.conf" "CONTAINERS_STORAGE_CONF=$state/podman/storage.conf")

packages+=(aardvark-dns catatonit netavark podman runc)

lab_podman() { "${clean_env[@]}" "${podman_variables[@]}" podman "$@"; }

# podman_configure DIRECTORY NETWORK: writes the settings of a Podman that keeps everything there.
podman_configure() {
  local files
  files=$(ulimit -Hn)
  mkdir -p "$1"
  cat >"$1/containers.conf.new" <<END
[containers]
# Podman's defaults are higher than a nested machine allows.
default_ulimits = ["nofile=$files:$files", "nproc=16384:16384"]
http_proxy = false
log_driver = "k8s-file"
netns = "$2"

[engine]
# crun refuses a machine with both versions of cgroups.
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
tmp_dir = "$1/run/libpod/tmp"

[network]
network_backend = "netavark"
network_config_dir = "$1/networks"
END
  cat >"$1/storage.conf.new" <<END
[storage]
driver = "overlay"
graphroot = "$1/storage"
# Rootless Podman ignores graphroot, and would look under HOME.
rootless_storage_path = "$1/storage"
runroot = "$1/run/containers"
END
  # Renamed into place, because a test may be reading them.
  mv "$1/containers.conf.new" "$1/containers.conf"
  mv "$1/storage.conf.new" "$1/storage.conf"
}

podman_up() { podman_configure "$state/podman" private; }

# podman_clear NAME DIRECTORY REMOVE: the function REMOVE removes that Podman's containers.
podman_clear() {
  local log=$state/log/$1-down.log
  "$3" >"$log" 2>&1 && return
  # Podman is stuck on containers whose processes were killed. With its runtime files gone, it assumes a reboot.
  unmount_under "$2"
  discard "$2/run/containers"
  rm -f "$2/run/libpod/tmp/alive"
  "$3" >>"$log" 2>&1 || say "$1 could not remove every container; see $log"
}

podman_remove_containers() {
  inside "${clean_env[@]}" "${podman_variables[@]}" podman rm --all --force --volumes --time 0
}

podman_down() {
  [[ -d $state/podman/run ]] || return 0
  podman_clear podman "$state/podman" podman_remove_containers
  unmount_under "$state/podman"
  discard "$state/podman/run"
}
