# shellcheck shell=bash
# Bubblewrap, and a Node with two agents' CLIs outside /usr, as a version manager installs them.
: "${state:?}" "${agent_image:?}"

host_tools=$state/host-tools

packages+=(bubblewrap curl perl)
variables+=("OUTPOST_TEST_HOST_TOOLS=$host_tools/node")

bubblewrap_tools() {
  local id
  id=$(image_id lab_podman "$agent_image")
  [[ $(cat "$host_tools/inputs" 2>/dev/null) != "$id" ]] || return 0
  rm -rf "$host_tools"
  mkdir -p "$host_tools/node"
  lab_podman run --rm --network none --log-driver none "$agent_image" tar -c -C /opt/node bin lib \
    -C /usr/local bin/{claude,codex} lib/node_modules/{@anthropic-ai,@openai} | tar -xC "$host_tools/node"
  echo "$id" >"$host_tools/inputs"
}

bubblewrap_up() { meanwhile bubblewrap_tools; }

bubblewrap_down() { :; }
