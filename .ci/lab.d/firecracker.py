#!/usr/bin/python3 -I
"""A stand-in for "firecracker --no-api --config-file" that boots the real kernel in QEMU, without KVM.

It refuses what Firecracker refuses, and also the flags and fields that it cannot honour.
"""

import ctypes
import fcntl
import json
import os
import re
import signal
import socket
import struct
import subprocess
import sys
import time

VERSION = "1.16.1"
ERROR, BAD_ARGUMENTS = 1, 153
DEFAULT_BOOT_ARGS = "reboot=k panic=1 nomodule 8250.nr_uarts=0 i8042.noaux i8042.nomux i8042.dumbkbd"

SYS_OPENAT2, RESOLVE_IN_ROOT, PR_SET_PDEATHSIG = 437, 0x10, 1
TUNSETIFF, IFF_TAP, IFF_NO_PI, IFF_VNET_HDR = 0x400454CA, 0x2, 0x1000, 0x4000
libc = ctypes.CDLL(None, use_errno=True)

# The jailer's stand-in cannot chroot, which would hide Python and QEMU. It names the jail here instead.
JAIL = os.environ.get("STAND_IN_JAIL")


def fail(message, status=ERROR):
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(status)


def text(pattern):
    return lambda value: type(value) is str and re.fullmatch(pattern, value, re.ASCII)


def whole(least, most):
    return lambda value: type(value) is int and least <= value <= most


def boolean(value):
    return type(value) is bool


# A dict is an object, a list is an array of its one element, and "!" marks a required field.
PATH = text(r"[^\0]+")
SCHEMA = {
    "boot-source!": {"kernel_image_path!": PATH, "initrd_path": PATH, "boot_args": text(r"[ -~]{0,2047}")},
    "drives!": [
        {
            "drive_id!": text(r"\w+"),
            "path_on_host!": PATH,
            "is_root_device!": boolean,
            "is_read_only": boolean,
            "cache_type": text("Unsafe|Writeback"),
        }
    ],
    "machine-config": {"vcpu_count!": whole(1, 32), "mem_size_mib!": whole(1, 2**32), "smt": boolean},
    "network-interfaces": [
        {
            "iface_id!": text(r"\w+"),
            "host_dev_name!": text(r"[^\s/\0]{1,15}"),
            "guest_mac": text(r"([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}"),
        }
    ],
    "entropy": {},
}


def checked(value, schema, where):
    """Returns the value without its nulls, which Firecracker takes for absent fields."""
    if isinstance(schema, dict) and isinstance(value, dict):
        fields = {name.rstrip("!"): inner for name, inner in schema.items()}
        for name in value:
            if name not in fields:
                fail(f"unknown field `{name}` in {where}")
        for name in schema:
            if name.endswith("!") and value.get(name[:-1]) is None:
                fail(f"missing field `{name[:-1]}` in {where}")
        return {name: checked(inner, fields[name], name) for name, inner in value.items() if inner is not None}
    if isinstance(schema, list) and isinstance(value, list):
        return [checked(item, schema[0], where) for item in value]
    if callable(schema) and schema(value):
        return value
    fail(f"invalid value {json.dumps(value)} for {where}")


def without_duplicates(pairs):
    if len(dict(pairs)) < len(pairs):
        raise ValueError("duplicate field")
    return dict(pairs)


def parse(arguments):
    flags = {}
    while arguments:
        flag = arguments.pop(0)
        if flag in flags:
            fail(f"The argument '{flag}' was provided more than once.", BAD_ARGUMENTS)
        if flag in ("--no-api", "--version"):
            flags[flag] = True
        elif flag not in ("--id", "--config-file"):
            fail(f"Found argument '{flag}' which wasn't expected.", BAD_ARGUMENTS)
        elif not arguments or arguments[0].startswith("--"):
            fail(f"The argument '{flag}' requires a value, but none was supplied.", BAD_ARGUMENTS)
        else:
            flags[flag] = arguments.pop(0)
    return flags


def open_file(path, mode):
    """Opens a file as Firecracker would see it. In a jail, neither ".." nor a symbolic link leads out."""
    try:
        if JAIL is None:
            return os.open(path, mode)
        how = struct.pack("QQQ", mode, 0, RESOLVE_IN_ROOT)
        descriptor = libc.syscall(SYS_OPENAT2, os.open(JAIL, os.O_PATH), os.fsencode(path), how, ctypes.c_size_t(24))
        if descriptor < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return descriptor
    except OSError as error:
        fail(f"Unable to open {path}: {error.strerror} (os error {error.errno})")


def open_tap(name):
    # Opening a missing device as root would create one, without an address.
    if name not in (known for _, known in socket.if_nameindex()):
        fail(f"Could not create the network device: there is no TAP device {name}")
    descriptor = open_file("/dev/net/tun", os.O_RDWR)
    request = struct.pack("16sH22x", name.encode(), IFF_TAP | IFF_NO_PI | IFF_VNET_HDR)
    # The QEMU of a stand-in that got SIGKILL holds its device a moment longer than Firecracker would.
    deadline = time.monotonic() + 1
    while True:
        try:
            fcntl.ioctl(descriptor, TUNSETIFF, request)
            return descriptor
        except OSError as error:
            if time.monotonic() > deadline:
                fail(f"Could not create the network device: {name}: {error.strerror} (os error {error.errno})")
            time.sleep(0.05)


def qemu_command(config):
    """Returns QEMU's command line and the descriptors that it names."""
    descriptors = []

    def shared(descriptor):
        descriptors.append(descriptor)
        return f"/proc/self/fd/{descriptor}"

    source = config["boot-source"]
    machine = config.get("machine-config", {"vcpu_count": 1, "mem_size_mib": 128})
    if machine.get("smt") and machine["vcpu_count"] > 1 and machine["vcpu_count"] % 2:
        fail("The number of vCPUs must be 1 or even when SMT is enabled")
    kernel = open_file(source["kernel_image_path"], os.O_RDONLY)
    if os.pread(kernel, 4, 0) != b"\x7fELF":
        fail("Cannot load the kernel: invalid ELF magic number")
    command = (
        "/usr/bin/qemu-system-x86_64 -M microvm,rtc=on -accel tcg -cpu max -nodefaults -no-user-config -no-reboot"
        " -display none -serial stdio -global virtio-mmio.force-legacy=false -device i8042"
        f" -smp {machine['vcpu_count']} -m {machine['mem_size_mib']} -kernel {shared(kernel)}"
    ).split()
    if "initrd_path" in source:
        command += ["-initrd", shared(open_file(source["initrd_path"], os.O_RDONLY))]

    boot_args = source.get("boot_args", DEFAULT_BOOT_ARGS)
    # As in Firecracker, a later device replaces an earlier one with the same id, and the root drive comes first.
    drives = sorted({d["drive_id"]: d for d in config["drives"]}.values(), key=lambda d: not d["is_root_device"])
    if sum(drive["is_root_device"] for drive in drives) > 1:
        fail("A root block device already exists")
    for i, drive in enumerate(drives):
        read_only = drive.get("is_read_only", False)
        if drive["is_root_device"]:
            boot_args += " root=/dev/vda " + ("ro" if read_only else "rw")
        file = shared(open_file(drive["path_on_host"], os.O_RDONLY if read_only else os.O_RDWR))
        options = f"cache={drive.get('cache_type', 'Unsafe').lower()},readonly={'on' if read_only else 'off'}"
        command += ["-drive", f"id=drive{i},if=none,format=raw,file={file},file.locking=off,{options}"]
        command += ["-device", f"virtio-blk-device,drive=drive{i}"]

    for i, interface in enumerate({n["iface_id"]: n for n in config.get("network-interfaces", [])}.values()):
        descriptors.append(open_tap(interface["host_dev_name"]))
        mac = interface.get("guest_mac", "06:" + os.urandom(5).hex(":"))
        command += ["-netdev", f"tap,id=net{i},fd={descriptors[-1]}"]
        command += ["-device", f"virtio-net-device,netdev=net{i},mac={mac}"]
    if "entropy" in config:
        command += ["-device", "virtio-rng-device"]

    # An emulated guest often fails to measure its own clock, and then hangs.
    with open("/proc/cpuinfo", encoding="ascii") as cpus:
        khz = round(float(re.search(r"cpu MHz\s*: (\S+)", cpus.read())[1]) * 1000)
    # QEMU translates a program again whenever it lands at a new address, which doubles the cost of a command.
    return command + ["-append", f"tsc_early_khz={khz} norandmaps {boot_args}"], descriptors


def run(command, descriptors):
    parent = os.getpid()

    def die_with_parent():
        libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(ERROR)

    qemu = subprocess.Popen(command, pass_fds=descriptors, preexec_fn=die_with_parent)

    # Firecracker dies of these signals at once, telling the guest nothing, and then its TAP device is free.
    def die(number, _frame):
        os.kill(qemu.pid, signal.SIGKILL)
        os.waitpid(qemu.pid, 0)
        signal.signal(number, signal.SIG_DFL)
        os.kill(parent, number)

    signal.signal(signal.SIGTERM, die)
    signal.signal(signal.SIGINT, die)
    return ERROR if os.waitpid(qemu.pid, 0)[1] else 0


def main():
    flags = parse(sys.argv[1:])
    if "--version" in flags:
        print(f"Firecracker v{VERSION}\n")
        return 0
    if "--no-api" not in flags:
        fail("The stand-in has no API, so it needs '--no-api'.", BAD_ARGUMENTS)
    if "--config-file" not in flags:
        fail("Argument 'config-file' required, but not found.", BAD_ARGUMENTS)
    if not re.fullmatch("[A-Za-z0-9-]{1,64}", flags.get("--id", "anonymous-instance")):
        fail("Invalid instance ID: it takes 1 to 64 letters, digits and hyphens")
    try:
        with open(open_file(flags["--config-file"], os.O_RDONLY), encoding="utf-8") as file:
            config = json.load(file, object_pairs_hook=without_duplicates)
        return run(*qemu_command(checked(config, SCHEMA, "the configuration")))
    except ValueError as error:
        fail(f"Invalid JSON: {error}")
    except OSError as error:
        fail(error)


if __name__ == "__main__":
    sys.exit(main())
