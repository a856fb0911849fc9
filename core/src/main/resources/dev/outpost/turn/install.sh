# shellcheck shell=sh
# Installs an agent's CLI. Arguments: the prefix, the npm package with its version, the command that it provides.
set -e
exec >&2
rm -rf "$1"
# A new prefix would also hide the image's own npmrc, which may name its registry.
settings=$(npm config get globalconfig)
# A native CLI is an optional dependency, which its install script puts in place. From npm 12 that needs permission.
npm_config_allow_scripts=${2%@*} npm install --global --prefix "$1" --globalconfig "$settings" \
    --include=optional --ignore-scripts=false --no-audit --no-fund --no-update-notifier -- "$2"
# npm succeeds even when it could not download an optional dependency.
"$1/bin/$3" --version || {
  status=$?
  wanted=$(sed -n 's/^ *"node": ">= *\([0-9][0-9]*\).*/\1/p' "$1/lib/node_modules/${2%@*}/package.json" | head -n 1)
  present=$(node --version | sed 's/^v\([0-9]*\).*/\1/')
  if [ "$present" -lt "${wanted:-0}" ]; then
    echo "It needs Node $wanted or later, and the sandbox has Node $present."
    exit 95
  fi
  exit "$status"
}
true >"$1/complete"
