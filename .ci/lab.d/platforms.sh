# shellcheck shell=bash
# Other versions of what Outpost runs on, for .ci/full. Each is a folder whose "bin" goes first on the PATH.
: "${state:?}" "${clean_env:?}" "${lab_user:?}" "${lab_home:?}" "${stock_image:?}" "${agent_image:?}"

platforms=$state/platforms

# platform_install NAME PACKAGE...: from conda-forge, unless they are there.
platform_install() {
  mkdir -p "$platforms/$1/bin"
  [[ $(cat "$platforms/$1/inputs" 2>/dev/null) != "${*:2}" ]] || return 0
  rm -rf "$platforms/$1/conda"
  install_conda "platform-$1" "$platforms/$1/conda" "${@:2}"
  echo "${*:2}" >"$platforms/$1/inputs"
}

# platform_wrap NAME PROGRAM COMMAND
platform_wrap() {
  printf '#!/bin/sh\nexec %s "$@"\n' "$3" >"$platforms/$1/bin/$2"
  chmod +x "$platforms/$1/bin/$2"
}

as_lab_user() {
  inside setpriv --reuid "$lab_user" --regid "$lab_user" --init-groups \
    "${clean_env[@]}" "HOME=$lab_home" "XDG_RUNTIME_DIR=$lab_home/run" "$@"
}

# platform_images CLIENT
platform_images() {
  local image
  for image in "$stock_image" "$agent_image"; do image_copy "$image" "$1"; done
  rm -rf "${image_archives:?}"
}

# platform_java NAME VERSION PACKAGE...
platform_java() {
  platform_install "$1" "openjdk=$2" "${@:3}"
  ln -sfn conda/lib/jvm "$platforms/$1/jdk"
  ln -sf ../jdk/bin/java "$platforms/$1/bin"
}

platform_jdk21() { platform_java jdk21 21; }

platform_newest() {
  platform_java newest 25 git=2.56
  ln -sf ../conda/bin/git "$platforms/newest/bin"
}

podman5() { as_lab_user "$platforms/podman5/bin/podman" "$@"; }

platform_podman5() {
  local top=$platforms/podman5 home=$lab_home/podman5
  platform_install podman5 podman=5.8
  podman_configure "$home" none
  sed -i "/^\[engine\]/a helper_binaries_dir = [\"$top/conda/bin\", \"$top/conda/lib/podman\", \"/usr/bin\", \"/usr/lib/podman\"]\nconmon_path = [\"$top/conda/bin/conmon\"]" \
    "$home/containers.conf"
  chown "$lab_user:" "$home"
  platform_wrap podman5 podman "env PODMAN_IGNORE_CGROUPSV1_WARNING=1 CONTAINERS_CONF=$home/containers.conf \
CONTAINERS_STORAGE_CONF=$home/storage.conf $top/conda/bin/podman"
  platform_images podman5
}

rootless_docker() { as_lab_user "$platforms/rootless-docker/bin/docker" "$@"; }

# Its network needs the TUN device, so the engine gets one of its own that the user may open.
platform_rootless_docker() {
  local top=$platforms/rootless-docker socket=$lab_home/run/docker.sock
  install_packages rootlesskit slirp4netns
  mkdir -p "$top/bin"
  platform_wrap rootless-docker docker "env DOCKER_HOST=unix://$socket $(command -v docker)"
  if ! running rootless-docker; then
    start rootless-docker nsenter --net="$(network_file)" unshare --mount \
      sh -c 'mount -t tmpfs -o mode=755 tmpfs /dev/net && mknod -m 666 /dev/net/tun c 10 200 && exec "$@"' sh \
      setpriv --reuid "$lab_user" --regid "$lab_user" --init-groups env "HOME=$lab_home" "XDG_RUNTIME_DIR=$lab_home/run" \
      /usr/share/docker.io/contrib/dockerd-rootless.sh --host "unix://$socket"
    await rootless-docker rootless_docker info
  fi
  platform_images rootless_docker
}

platforms_up() { :; }

platforms_down() { stop rootless-docker; }
