# shellcheck shell=bash
# Gitea, and the command lines of GitHub and GitLab. Tests start the server themselves.
: "${state:?}"

forges=$state/forges
forge_packages=(gitea=1.25.5 gh=2.102.0 glab=1.91.0)

packages+=(openssh-client openssl)
variables+=("OUTPOST_TEST_FORGES=$forges/bin")

forges_fetch() {
  [[ $(cat "$forges/inputs" 2>/dev/null) != "${forge_packages[*]}" ]] || return 0
  say "fetching ${forge_packages[*]}"
  rm -rf "$forges"
  mkdir -p "$forges/bin"
  install_conda forges "$forges/conda" "${forge_packages[@]}"
  # Only these three, since the packages bring a Git of their own.
  ln -s ../conda/bin/{gitea,gh,glab} "$forges/bin"
  echo "${forge_packages[*]}" >"$forges/inputs"
}

forges_up() { meanwhile forges_fetch; }

forges_down() { :; }
