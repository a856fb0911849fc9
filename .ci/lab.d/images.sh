# shellcheck shell=bash
# The tests' images, made without a registry. Rootful Podman builds them outside the namespace, where apt and npm
# can download, and the other engines get copies. A label holds a digest of each image's inputs.
: "${state:?}" "${project:?}" "${clean_env:?}" "${node_version:?}" "${machine_authorities:?}"

# It matches the default base of the product's recipe.
debian_release=trixie

debian_image=localhost/outpost-lab-debian:latest
stock_image=localhost/outpost-lab-stock:latest
base_image=localhost/outpost-lab-base:latest
node_image=localhost/outpost-lab-node:latest
agent_image=localhost/outpost-lab-agent:latest
image_archives=$state/archives

packages+=(ca-certificates debian-archive-keyring mmdebstrap)
variables+=("OUTPOST_TEST_IMAGE=$stock_image" "OUTPOST_TEST_NODE_IMAGE=$node_image" "OUTPOST_TEST_AGENT_IMAGE=$agent_image")

digest() { sha256sum | cut -d ' ' -f 1; }

# image_id ENGINE IMAGE: prints nothing if the image is missing.
image_id() { "$1" image inspect --format '{{.Id}}' "$2" 2>/dev/null | sed 's/^sha256://' || true; }

# image_is_current IMAGE INPUTS
image_is_current() {
  [[ $(lab_podman image inspect --format '{{index .Labels "lab.inputs"}}' "$1" 2>/dev/null) == "$2" ]]
}

# image_build IMAGE BASE RECIPE [PREPARE]: the function PREPARE fills the build's context, which is otherwise empty.
image_build() {
  local name inputs context old
  name=$(basename "$1" :latest)
  inputs=$({ image_id lab_podman "$2" && echo "$node_version" && cat "$3"; } | digest)
  if image_is_current "$1" "$inputs"; then return; fi
  say "building $1"
  old=$(image_id lab_podman "$1")
  context=$state/context/$name
  rm -rf "$context"
  mkdir -p "$context"
  "${4-true}" "$context"
  logged "$name" lab_podman build --format docker --network host --pull-never --layers=false \
    --build-arg "BASE_IMAGE=$2" --label "lab.inputs=$inputs" --tag "$1" --file "$3" "$context"
  rm -rf "$context"
  image_forget "$old" lab_podman
}

# image_archive IMAGE: prints the path of its archive. Saving is slow, so all engines share one.
image_archive() {
  local archive
  mkdir -p "$image_archives"
  archive=$image_archives/$(image_id lab_podman "$1").tar
  (
    flock 9
    [[ ! -e $archive ]] || exit 0
    lab_podman save --quiet "$1" >"$archive.new"
    mv "$archive.new" "$archive"
  ) 9>"$archive.lock"
  echo "$archive"
}

# image_copy IMAGE ENGINE
image_copy() {
  local old archive
  old=$(image_id "$2" "$1")
  [[ $old != "$(image_id lab_podman "$1")" ]] || return 0
  archive=$(image_archive "$1")
  "$2" load --quiet --input "$archive" >/dev/null
  image_forget "$old" "$2"
}

# image_forget ID ENGINE: frees the space of a replaced image, unless a container still uses it.
image_forget() { [[ -z $1 ]] || "$2" rmi "$1" >/dev/null 2>&1 || true; }

images_debian() {
  local inputs archive=$state/debian.tar
  inputs=$({ echo "$debian_release" && declare -f images_debian; } | digest)
  if image_is_current "$debian_image" "$inputs"; then return; fi
  say "building $debian_image"
  # shellcheck disable=SC2016 # mmdebstrap gives its hooks the new root as $1.
  logged debian "${clean_env[@]}" unshare --mount mmdebstrap --variant=apt --dpkgopt=force-unsafe-io \
    --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
    --customize-hook='rm -f "$1/etc/resolv.conf" "$1/etc/hostname"' "$debian_release" "$archive"
  logged debian-import lab_podman import --change "LABEL lab.inputs=$inputs" --change 'CMD ["bash"]' \
    --change 'ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin' "$archive" "$debian_image"
  rm "$archive"
}

images_stock() {
  image_build "$stock_image" "$debian_image" "$project/.ci/lab.d/stock.Dockerfile"
  image_copy "$stock_image" lab_docker
  image_copy "$stock_image" rootless_podman
}

images_fetch_node() {
  install_conda node "$1/node" --relocate-prefix /opt/node "nodejs=$node_version"
  rm -rf "$1"/node/{conda-meta,include,share}
  cp "$machine_authorities" "$1/authorities.crt"
}

images_node() {
  image_build "$node_image" "$base_image" "$project/.ci/lab.d/node.Dockerfile"
  image_copy "$node_image" lab_docker
}

images_agent() {
  image_build "$agent_image" "$base_image" "$project/core/src/main/resources/dev/outpost/image/Dockerfile"
}

images_with_node() {
  image_build "$base_image" "$debian_image" "$project/.ci/lab.d/base.Dockerfile" images_fetch_node
  together images_agent images_node
}

images_agent_for_docker() { image_copy "$agent_image" lab_docker; }

images_agent_for_rootless() { image_copy "$agent_image" rootless_podman; }

images_up() {
  images_debian
  together images_stock images_with_node
  meanwhile images_agent_for_docker
  meanwhile images_agent_for_rootless
}

images_down() { rm -rf "$state/context" "$image_archives"; }
