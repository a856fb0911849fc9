# shellcheck shell=bash
# Rootless Podman, for the lab's user. Its usual network needs the TUN device, which that user may not open, so its
# containers have none by default.
: "${state:?}" "${clean_env:?}" "${lab_user:?}" "${lab_home:?}"

rootless_variables=("XDG_RUNTIME_DIR=$lab_home/run" "CONTAINERS_CONF=$lab_home/containers.conf"
  "CONTAINERS_STORAGE_CONF=$lab_home/storage.conf")

packages+=(uidmap)

rootless_podman() {
  inside setpriv --reuid "$lab_user" --regid "$lab_user" --init-groups \
    "${clean_env[@]}" "HOME=$lab_home" "${rootless_variables[@]}" podman "$@"
}

# Podman's first command leaves a process behind, which holds the user namespace for the later ones.
rootless_join() {
  rootless_podman unshare true && remember rootless-pause "$(<"$lab_home/run/libpod/tmp/pause.pid")"
}

rootless_up() {
  install -d -o "$lab_user" -g "$lab_user" -m 700 "$lab_home/run"
  podman_configure "$lab_home" none
  running rootless-pause || logged rootless rootless_join
}

rootless_remove_containers() { rootless_join && rootless_podman rm --all --force --volumes --time 0; }

rootless_down() {
  [[ -d $lab_home/run ]] || return 0
  podman_clear rootless "$lab_home" rootless_remove_containers
  stop rootless-pause KILL
  discard "$lab_home/run"
}
