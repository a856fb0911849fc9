# shellcheck shell=bash
# The ordinary user who runs the tests, and a small disk for them to fill.
: "${state:?}" "${project:?}"

lab_user=outpost-lab
lab_home=$state/rootless
small_disk=$state/small-disk

packages+=(git mount python3)
variables+=("OUTPOST_TEST_USER=$lab_user" "OUTPOST_TEST_SMALL_DISK=$small_disk")

user_create() {
  # useradd gives subordinate ids, which rootless Podman needs, to any user who is not a system user.
  id "$lab_user" >/dev/null 2>&1 ||
    useradd --user-group --no-create-home --home-dir "$lab_home" --shell /bin/sh "$lab_user"
  install -d -o "$lab_user" -g "$lab_user" "$lab_home"
}

# become_user GROUPS COMMAND...: runs the command as that user, to whom it lends the checkout and Maven's directory.
# The caller must be in a private mount namespace.
become_user() {
  local lent=("$project" "$project") repository
  # That of a linked work tree lies elsewhere.
  repository=$(git -C "$project" rev-parse --path-format=absolute --git-common-dir 2>/dev/null) || repository=$project/
  [[ $repository == "$project"/* ]] || lent+=("$repository" "$repository")
  [[ ! -d ~/.m2 ]] || lent+=(~/.m2 ~/.m2 ~/.m2 "$lab_home/.m2")
  "$project/.ci/lab.d/lend.py" "$lab_user" "${lent[@]}"
  # The current directory is still the one beneath the new mount.
  cd "$(pwd -P)" || exit
  exec setpriv --reuid "$lab_user" --regid "$lab_user" --groups "$1" \
    env -u TMPDIR "HOME=$lab_home" "USER=$lab_user" "LOGNAME=$lab_user" "${@:2}"
}

user_up() {
  mkdir -p "$small_disk"
  mountpoint --quiet "$small_disk" || mount --types tmpfs --options "size=64m,uid=$(id -u "$lab_user")" tmpfs "$small_disk"
}

user_down() { discard "$small_disk"; }
