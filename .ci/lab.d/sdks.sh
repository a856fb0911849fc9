# shellcheck shell=bash
# The cloud vendors' own JavaScript SDKs, which check the tests' stand-ins, and a Node that is new enough for them.
: "${state:?}" "${node_version:?}" "${machine_authorities:?}"

sdks=$state/sdks
sdk_packages=(@vercel/sandbox@5.0.0 @daytona/sdk@0.227.3)

variables+=("OUTPOST_TEST_SDKS=$sdks" "OUTPOST_TEST_NODE=$sdks/node/bin/node")

sdks_fetch() {
  local inputs
  inputs=$({ echo "${sdk_packages[*]} $node_version" && declare -f sdks_fetch; } | digest)
  [[ $(cat "$sdks/inputs" 2>/dev/null) != "$inputs" ]] || return 0
  say "fetching ${sdk_packages[*]}"
  rm -rf "$sdks"
  mkdir -p "$sdks"
  install_conda sdks-node "$sdks/node" "nodejs=$node_version"
  logged sdks env "PATH=$sdks/node/bin:$PATH" "NODE_EXTRA_CA_CERTS=${NODE_EXTRA_CA_CERTS-$machine_authorities}" \
    npm install --prefix "$sdks" --cache "$sdks/cache" --save-exact --ignore-scripts --no-audit --no-fund "${sdk_packages[@]}"
  rm -rf "$sdks/cache"
  echo "$inputs" >"$sdks/inputs"
}

sdks_up() { meanwhile sdks_fetch; }

sdks_down() { :; }
