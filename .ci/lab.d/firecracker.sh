# shellcheck shell=bash
# A guest image and TAP devices, made by the script that users run, and stand-ins for Firecracker and its jailer.
: "${state:?}" "${project:?}" "${clean_env:?}"

firecracker=$state/firecracker
firecracker_script=$project/scripts/firecracker-guest.sh
firecracker_taps=4

packages+=(cpio debian-archive-keyring e2fsprogs kmod mmdebstrap openssh-client python3 qemu-system-x86 xz-utils zstd)
variables+=("OUTPOST_TEST_FIRECRACKER=$firecracker/config.toml" "OUTPOST_TEST_JAILER=$firecracker/bin/jailer")

# The guest has no DNS server to reach. Asking its own loopback makes a look-up fail at once.
firecracker_image() {
  local inputs
  inputs=$({ cat "$firecracker_script" "${firecracker_script%.sh}".d/* && declare -f firecracker_image; } | digest)
  [[ $(cat "$firecracker/inputs" 2>/dev/null) != "$inputs" ]] || return 0
  say "building the Firecracker guest"
  logged firecracker-image "${clean_env[@]}" \
    "$firecracker_script" image "$firecracker/image" --no-node --packages curl --size 2G --dns 127.0.0.1
  echo "$inputs" >"$firecracker/inputs"
}

firecracker_prepare() {
  firecracker_image
  install -D --compare "$project/.ci/lab.d/firecracker.py" "$firecracker/bin/firecracker"
  install -D --compare "$project/.ci/lab.d/jailer.py" "$firecracker/bin/jailer"
  logged firecracker-taps inside "$firecracker_script" taps "$firecracker_taps" --user "${lab_user:?}"
  {
    "$firecracker_script" settings "$firecracker/image" "$firecracker_taps"
    echo "binary = \"$firecracker/bin/firecracker\""
    echo 'memory = "512m"'
  } >"$firecracker/config.toml.new"
  mv "$firecracker/config.toml.new" "$firecracker/config.toml"
}

firecracker_up() { meanwhile firecracker_prepare; }

# The TAP devices go with the namespace.
firecracker_down() { :; }
