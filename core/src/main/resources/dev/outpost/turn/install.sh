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
"$1/bin/$3" --version
true >"$1/complete"
