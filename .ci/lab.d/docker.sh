# shellcheck shell=bash
# Docker, with its own socket, storage and default bridge.
: "${state:?}" "${clean_env:?}"

docker_run=$state/docker/run
docker_host=unix://$docker_run/docker.sock
docker_bridge=172.30.0.1
# The lab's user gets this group. Some tests run as uid 501 and gid 20, like the first user of a Mac.
docker_socket_group=20

packages+=(docker.io)
variables+=("DOCKER_HOST=$docker_host" "OUTPOST_TEST_HOST_ADDRESS=$docker_bridge")

lab_docker() { "${clean_env[@]}" "DOCKER_HOST=$docker_host" docker "$@"; }

docker_remove_containers() {
  local id
  for id in $(lab_docker ps --all --quiet); do lab_docker rm --force --volumes "$id" >/dev/null || true; done
}

docker_up() {
  if running dockerd && running docker-containerd; then return; fi
  docker_down
  mkdir -p "$docker_run"
  # Empty files keep the machine's own settings out.
  echo '{}' >"$docker_run/daemon.json"
  printf 'version = 2\ndisabled_plugins = ["io.containerd.grpc.v1.cri"]\n' >"$docker_run/containerd.toml"
  start docker-containerd nsenter --net="$(network_file)" containerd --config "$docker_run/containerd.toml" \
    --root "$state/docker/containerd" --state "$docker_run/containerd" --address "$docker_run/containerd.sock"
  await docker-containerd test -S "$docker_run/containerd.sock"
  start dockerd nsenter --net="$(network_file)" dockerd --config-file "$docker_run/daemon.json" \
    --containerd "$docker_run/containerd.sock" --data-root "$state/docker/data" --exec-root "$docker_run/exec" \
    --pidfile "$docker_run/dockerd.pid" --host "$docker_host" --group "$docker_socket_group" --bip "$docker_bridge/24"
  await dockerd lab_docker info
  docker_remove_containers
}

docker_down() {
  if running dockerd; then docker_remove_containers; fi
  stop dockerd
  stop docker-containerd
  unmount_under "$state/docker"
  discard "$docker_run"
}
