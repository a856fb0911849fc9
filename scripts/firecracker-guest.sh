#!/usr/bin/env bash
# Prepares a machine for Outpost's Firecracker provider. What runs in the guest is in firecracker-guest.d.
set -euo pipefail
shopt -s inherit_errexit
umask 022
export LC_ALL=C PATH=$PATH:/usr/sbin:/sbin

usage() {
  cat <<'END'
Usage: firecracker-guest.sh image DIR [--size SIZE] [--packages A,B] [--dns ADDRESS] [--node ARCHIVE | --no-node]
                                      [--user USER]
       firecracker-guest.sh taps COUNT [--nat] [--user USER] [--name PREFIX] [--subnet A.B.C.0]
       firecracker-guest.sh settings DIR COUNT [--name PREFIX] [--subnet A.B.C.0]

image     Builds a Debian 13 guest for x86-64 into DIR: vmlinux, initrd.cpio, rootfs.ext4, the client's key
          id_ed25519 and the guest's host_key.pub. The key logs in as "outpost" and as root. Building again
          replaces the image and both keys. Needs root, and these Debian packages:
          mmdebstrap debian-archive-keyring e2fsprogs cpio kmod xz-utils zstd openssh-client
  --size SIZE       of the sparse disk, such as 800M or 20G (default 8G)
  --packages A,B    more Debian packages; may be repeated
  --dns ADDRESS     the guest's DNS server (default 1.1.1.1)
  --node ARCHIVE    Node's own Linux x64 archive, in place of Debian's Node 20, which Kimi Code cannot use
  --no-node         leave out Node and npm, which Outpost needs to install an agent
  --user USER       who owns the files (default: whoever ran sudo)

taps      Makes COUNT TAP devices (1 to 64), one for each VM that may run at once. They last until the machine
          restarts. Safe to repeat. Needs root and iproute2, and iptables for --nat.
  --nat             let guests reach whatever this machine can, except each other and link-local addresses,
                    such as a cloud's metadata service; without it they reach this machine only
  --user USER       who may open the devices (default: whoever ran sudo); with the jailer, the VMs' user
  --name PREFIX     the devices are PREFIX0, PREFIX1 and so on (default outpost)
  --subnet A.B.C.0  the /24 that is cut into a /30 for each device (default 172.29.0.0)

settings  Prints the [firecracker] table for your config.toml. Give it the --name and --subnet that "taps" had.
END
}

guest_files=$(dirname "$(realpath "${BASH_SOURCE[0]}")")/firecracker-guest.d
release=trixie
packages=busybox-static,ca-certificates,git,iproute2,mount,openssh-server,passwd,procps
node=,nodejs,npm
node_archive=
size=8G
dns=1.1.1.1
user=${SUDO_USER:-$(id -un)}
nat=0
prefix=outpost
subnet=172.29.0.0
octet='(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])'

say() { printf 'firecracker-guest: %s\n' "$*" >&2; }

fail() {
  say "$@"
  exit 1
}

misuse() {
  say "$* See: $0 --help"
  exit 2
}

# expect WHAT VALUE PATTERN DESCRIPTION
expect() { [[ $2 =~ ^($3)$ ]] || misuse "$1 must be $4, not ${2@Q}."; }

expect_count() { expect COUNT "$1" '[1-9]|[1-5][0-9]|6[0-4]' "a number from 1 to 64"; }

expect_directory() { expect DIR "$1" '[^[:cntrl:]]+' "a path without control characters"; }

# need PROGRAM:PACKAGE...: what a command that changes the machine must have.
need() {
  local pair missing=()
  ((EUID == 0)) || fail "\"$action\" needs root. Run it again with sudo."
  id -- "$user" >/dev/null 2>&1 || fail "There is no user ${user@Q}. Name another with --user."
  for pair; do command -v "${pair%:*}" >/dev/null || missing+=("${pair#*:}"); done
  ((${#missing[@]} == 0)) || fail "Some programs are missing. Install them: apt-get install ${missing[*]}"
}

# Debian's kernel package would bring udev and an initramfs generator into the guest, so it is only downloaded.
install_debian() {
  # shellcheck disable=SC2016 # The hook's own shell expands these.
  local download='cd "$1/.." && export APT_CONFIG="$MMDEBSTRAP_APT_CONFIG" && apt-get download \
    "$(apt-cache depends linux-image-cloud-amd64 | sed -n "s/^ *Depends: //p")"'
  # Its own mount namespace keeps /dev and /proc out of the folder that is removed at the end, even after a kill.
  unshare --mount mmdebstrap --variant=apt --include="$packages$node" --dpkgopt=force-unsafe-io \
    --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
    --customize-hook="$download" "$release" "$root" >&2 ||
    fail "Debian could not be installed; the reason is above. Check the network and the names in --packages."
  # It sped up the build, but in a VM it would lose packages in a crash.
  sed -i /force-unsafe-io/d "$root/etc/dpkg/dpkg.cfg.d/99mmdebstrap"
  dpkg-deb --extract "$work"/linux-image-*.deb "$work/kernel"
}

# number FILE OFFSET BYTES
number() { od --address-radix=n --skip-bytes="$2" --read-bytes="$3" --format="u$3" "$1"; }

# Firecracker boots the ELF file that is packed inside a bzImage. The x86 boot protocol's header says where it is.
unpack_kernel() {
  local packed=("$work"/kernel/boot/vmlinuz-*) offset length
  offset=$((($(number "${packed[0]}" 0x1f1 1) + 1) * 512 + $(number "${packed[0]}" 0x248 4)))
  length=$(($(number "${packed[0]}" 0x24c 4) - 4))
  dd if="${packed[0]}" iflag=skip_bytes,count_bytes skip="$offset" count="$length" bs=1M status=none |
    zstd --decompress --stdout >"$out/vmlinux"
}

pack_initrd() {
  local tree=$work/initrd versions=("$work"/kernel/usr/lib/modules/*) version module name
  version=$(basename "${versions[0]}")
  mkdir -p "$tree"/{bin,dev,modules,root}
  cp "$root/usr/bin/busybox" "$tree/bin"
  install "$guest_files/initrd.sh" "$tree/init"
  depmod --basedir "$work/kernel/usr" "$version"
  modprobe --config /dev/null --dirname "$work/kernel/usr" --set-version "$version" --show-depends \
    --all virtio_mmio virtio_blk virtio_net virtio_rng ext4 |
    sed -n 's/^insmod \(.*\.xz\) *$/\1/p' | awk '!seen[$0]++' |
    while IFS= read -r module; do
      name=$(basename "$module" .xz)
      xz --decompress --stdout "$module" >"$tree/modules/$name"
      echo "$name"
    done >"$tree/modules/order"
  (cd "$tree" && find . | cpio --quiet --create --format=newc) >"$out/initrd.cpio"
}

install_node() {
  [[ -n $node_archive ]] || return 0
  tar --extract --file "$node_archive" --directory "$root/usr/local" --strip-components=1 --no-same-owner ||
    fail "${node_archive@Q} could not be unpacked."
  # Without /proc, the loader must be told where a Node with libraries of its own lies.
  LD_ORIGIN_PATH=/usr/local/bin chroot "$root" /usr/local/bin/node --version >&2 ||
    fail "${node_archive@Q} has no bin/node that runs in the guest."
}

configure_guest() {
  # sshd turns away an account that is locked with "!". No password matches "*".
  chroot "$root" useradd --uid 1000 --user-group --create-home --shell /bin/bash --password '*' outpost
  rm -f "$root"/etc/ssh/ssh_host_* "$root/etc/resolv.conf" "$root/usr/sbin/init"
  ssh-keygen -q -t ed25519 -N '' -C outpost-guest -f "$root/etc/ssh/ssh_host_ed25519_key"
  ssh-keygen -q -t ed25519 -N '' -C outpost -f "$out/id_ed25519"
  cp "$root/etc/ssh/ssh_host_ed25519_key.pub" "$out/host_key.pub"
  mv "$out/id_ed25519.pub" "$root/etc/ssh/authorized_keys"
  install -m 644 "$guest_files/sshd_config" "$root/etc/ssh/sshd_config"
  install -m 644 "$guest_files/inittab" "$root/etc/inittab"
  install "$guest_files/boot.sh" "$root/etc/outpost-boot"
  ln -s ../bin/busybox "$root/usr/sbin/init"
  echo "nameserver $dns" >"$root/etc/resolv.conf"
  echo outpost >"$root/etc/hostname"
  printf '127.0.0.1 localhost outpost\n::1 localhost\n' >"$root/etc/hosts"
}

# A guest that initialised the inode tables itself would fill the holes of every copy.
pack_disk() {
  truncate --size "$size" "$out/rootfs.ext4"
  chmod 600 "$out/rootfs.ext4" # It holds the guest's private host key.
  mkfs.ext4 -q -m 1 -E lazy_itable_init=0 -d "$root" "$out/rootfs.ext4" ||
    fail "The disk could not be made; the reason is above. If it ran out of space, raise --size from $size."
}

image() {
  expect_directory "$1"
  need mmdebstrap:mmdebstrap mkfs.ext4:e2fsprogs cpio:cpio depmod:kmod xz:xz-utils zstd:zstd ssh-keygen:openssh-client
  [[ $(uname -m) == x86_64 ]] || fail "This builds x86-64 guests only. On $(uname -m), supply your own kernel and disk."
  local directory
  directory=$(realpath --canonicalize-missing -- "$1")
  [[ -d $directory ]] || install -d -o "$user" -g "$(id -g -- "$user")" "$directory"
  work=$(mktemp -d --tmpdir firecracker-guest.XXXXXX)
  trap 'rm -rf --one-file-system "$work"' EXIT
  root=$work/root out=$work/out
  mkdir "$out"
  install_debian
  install_node
  unpack_kernel
  pack_initrd
  configure_guest
  pack_disk
  chown "$(id -u -- "$user"):$(id -g -- "$user")" "$out"/*
  mv --force "$out"/* "$directory"
  say "Built $directory. After \"taps COUNT\", print your settings: $0 settings ${directory@Q} COUNT"
}

# address INDEX 1|2: the host's or the guest's end of a device.
address() { echo "${subnet%.0}.$(($1 * 4 + $2))"; }

# rule TABLE CHAIN RULE...: puts it first, ahead of a firewall's own refusals, unless it is there already.
rule() { iptables --wait -t "$1" -C "${@:2}" 2>/dev/null || iptables --wait -t "$1" -I "${@:2}"; }

# Each rule lands above the one before it, so the refusals come last here.
translate() {
  echo 1 >/proc/sys/net/ipv4/ip_forward
  rule nat POSTROUTING -s "$subnet/24" ! -d "$subnet/24" -j MASQUERADE
  rule filter FORWARD -o "$prefix+" -j DROP
  rule filter FORWARD -i "$prefix+" -j DROP
  rule filter FORWARD -o "$prefix+" -m conntrack --ctstate ESTABLISHED,RELATED -j ACCEPT
  rule filter FORWARD -i "$prefix+" ! -o "$prefix+" -s "$subnet/24" -j ACCEPT
  rule filter FORWARD -i "$prefix+" -d 169.254.0.0/16 -j REJECT
}

# tap INDEX
tap() {
  local name=$prefix$1 host owner details
  host=$(address "$1" 1)/30
  owner=$(id -nu -- "$user")
  if ! details=$(ip -details -oneline link show dev "$name" 2>/dev/null); then
    ip tuntap add dev "$name" mode tap user "$(id -u -- "$user")"
  elif [[ $details != *" tun type tap "*" user $owner "* ]]; then
    fail "$name exists, but is no TAP device of $owner. Choose another --name, or remove it: ip link delete $name"
  fi
  if [[ $(ip -4 -oneline address show dev "$name") != *" $host "* ]]; then
    ip -4 address flush dev "$name"
    ip address add "$host" dev "$name"
  fi
  # A machine that runs containers already forwards everything.
  echo "$nat" >"/proc/sys/net/ipv4/conf/$name/forwarding"
  ip link set dev "$name" up
}

taps() {
  local i taken
  expect_count "$1"
  need ip:iproute2
  ((!nat)) || need iptables:iptables
  for ((i = 0; i < $1; i++)); do
    taken=$(ip -4 -oneline address show to "$(address "$i" 0)/30" | awk -v own="$prefix$i" '$2 != own { print $2 }')
    [[ -z $taken ]] || fail "$taken already has an address in $(address "$i" 0)/30. Choose another --subnet."
  done
  ((!nat)) || translate
  for ((i = 0; i < $1; i++)); do tap "$i"; done
  say "The devices ${prefix}0 to $prefix$(($1 - 1)) are ready for $user."
}

settings() {
  local directory pair i
  expect_directory "$1"
  expect_count "$2"
  directory=$(realpath --canonicalize-missing -- "$1")
  [[ -f $directory/rootfs.ext4 ]] || fail "There is no image in $directory. Build one: sudo $0 image ${directory@Q}"
  directory=${directory//\\/\\\\}
  directory=${directory//\"/\\\"}
  echo '[firecracker]'
  for pair in kernel:vmlinux initrd:initrd.cpio rootfs:rootfs.ext4 ssh-key:id_ed25519 host-key:host_key.pub; do
    printf '%s = "%s/%s"\n' "${pair%:*}" "$directory" "${pair#*:}"
  done
  echo 'taps = ['
  for ((i = 0; i < $2; i++)); do echo "  \"$prefix$i:$(address "$i" 1):$(address "$i" 2)\","; done
  echo ']'
}

for argument; do
  if [[ $argument == --help || $argument == -h ]]; then usage && exit; fi
done

action=${1-}
case $action in
  image) wanted=(DIR) options=(--size --packages --dns --node --no-node --user) ;;
  taps) wanted=(COUNT) options=(--nat --user --name --subnet) ;;
  settings) wanted=(DIR COUNT) options=(--name --subnet) ;;
  *) misuse "The command must be image, taps or settings." ;;
esac
shift

operands=()
while (($#)); do
  argument=$1
  shift
  [[ $argument != -* || " ${options[*]} " == *" $argument "* ]] || misuse "\"$action\" has no option ${argument@Q}."
  case $argument in
    --no-node) node= ;;
    --nat) nat=1 ;;
    -*)
      (($#)) || misuse "$argument needs a value."
      case $argument in
        --size) expect --size "$1" '[1-9][0-9]*[MG]' "a number with M or G" && size=$1 ;;
        --packages) expect --packages "$1" '[a-z0-9][a-z0-9+.,-]+' "Debian's names, with commas" && packages+=,$1 ;;
        --dns) expect --dns "$1" "($octet\.){3}$octet" "an IPv4 address" && dns=$1 ;;
        --name) expect --name "$1" '[a-z][a-z0-9-]{0,12}' "up to 13 small letters, digits and hyphens" && prefix=$1 ;;
        --subnet) expect --subnet "$1" "($octet\.){3}0" "an IPv4 address that ends in .0" && subnet=$1 ;;
        --node)
          [[ -f $1 ]] || misuse "--node must name a file, not ${1@Q}."
          node=,libatomic1 node_archive=$(realpath -- "$1")
          ;;
        --user) user=$1 ;;
      esac
      shift
      ;;
    *) operands+=("$argument") ;;
  esac
done
((${#operands[@]} == ${#wanted[@]})) || misuse "\"$action\" takes ${wanted[*]}."

case $action in
  image) image "${operands[@]}" ;;
  taps) taps "${operands[@]}" ;;
  settings) settings "${operands[@]}" ;;
esac
