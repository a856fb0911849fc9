# shellcheck shell=sh
# Copies Node and the agents' CLIs to /opt/outpost, from where they run in another image.
set -eu
to=/opt/outpost
rm -rf "${to:?}"/*
mkdir -p "$to/bin" "$to/node/bin" "$to/node/lib"
if node=$(command -v node); then
  node=$(readlink -f "$node")
  cp "$node" "$to/node/bin/node"
  ln -s ../node/bin/node "$to/bin/node"
  # Some builds keep their libraries beside it.
  ldd "$node" | sed -n 's|.* => \(.*/bin/\.\./lib/[^ ]*\) .*|\1|p' | while read -r library; do cp "$library" "$to/node/lib"; done
fi
for cli in claude codex copilot gemini kimi opencode; do
  path=$(command -v "$cli") || continue
  path=$(readlink -f "$path")
  package=$(echo "$path" | sed -E 's#(/node_modules/(@[^/]*/)?[^/]*)/.*#\1#')
  mkdir -p "$to$(dirname "$package")"
  cp -R "$package" "$to$package"
  # The project's own Node may be too old for it.
  if head -c 100 "$path" | head -n 1 | grep -q '^#!.*node'; then
    printf '#!/bin/sh\nexec %s %s "$@"\n' "$to/node/bin/node" "$to$path" >"$to/bin/$cli"
    chmod 755 "$to/bin/$cli"
  else
    ln -s "$to$path" "$to/bin/$cli"
  fi
done
sync -f "$to" 2>/dev/null || sync
