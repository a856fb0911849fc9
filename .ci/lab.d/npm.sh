# shellcheck shell=bash
# What a test's npm registry serves: the agents of the product's recipe, with their dependencies for this platform.
# npm fetches them outside the namespace, with the caller's own npm settings. Its lock file is the index of its cache.
: "${state:?}" "${project:?}" "${node_version:?}" "${machine_authorities:?}"

npm_store=$state/npm

variables+=("OUTPOST_TEST_NPM_STORE=$npm_store")

npm_fetch() {
  local agents inputs work=$npm_store/work
  read -ra agents < <(sed -n 's/^ARG AGENTS="\(.*\)"$/\1/p' "$project/core/src/main/resources/dev/outpost/image/Dockerfile") ||
    fail "the product's recipe has no line ARG AGENTS=\"...\""
  inputs=$({ echo "${agents[*]} $node_version" && declare -f npm_fetch; } | digest)
  [[ $(cat "$npm_store/inputs" 2>/dev/null) != "$inputs" ]] || return 0
  say "fetching ${agents[*]}"
  npm_down
  mkdir -p "$work/tree"
  install_conda npm-node "$work/node" "nodejs=$node_version"
  logged npm env "PATH=$work/node/bin:$PATH" "NODE_EXTRA_CA_CERTS=${NODE_EXTRA_CA_CERTS-$machine_authorities}" \
    npm install --prefix "$work/tree" --cache "$npm_store/cache" --ignore-scripts --no-audit --no-fund "${agents[@]}"
  mv "$work/tree/node_modules/.package-lock.json" "$npm_store/lock.json"
  echo "$inputs" >"$npm_store/inputs"
  npm_down
}

npm_up() { meanwhile npm_fetch; }

npm_down() { rm -rf "$npm_store/work"; }
