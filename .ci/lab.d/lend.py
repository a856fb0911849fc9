#!/usr/bin/python3 -I
"""Usage: lend.py USER SOURCE TARGET [SOURCE TARGET]...

Mounts each source directory at its target, where its owner's files appear to be the user's. Nothing changes on the disk,
and what the user writes there belongs to that owner. Run it in a private mount namespace: a directory above a target that
only its owner may enter is covered by an empty one.

Debian 12's "mount" cannot make such an ID-mapped mount yet, so this calls the kernel itself.
"""

import ctypes
import os
import pwd
import stat
import struct
import subprocess
import sys
from pathlib import Path

# These numbers are the same on x86-64 and ARM64.
OPEN_TREE, MOVE_MOUNT, MOUNT_SETATTR = 428, 429, 442
AT_FDCWD, AT_EMPTY_PATH = -100, 0x1000
OPEN_TREE_CLONE, MOVE_MOUNT_F_EMPTY_PATH, MOUNT_ATTR_IDMAP = 1, 4, 0x100000

libc = ctypes.CDLL(None, use_errno=True)


def call(number, *arguments):
    result = libc.syscall(number, *(ctypes.c_long(each) if isinstance(each, int) else each for each in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def mapping(owner, user):
    """Opens a user namespace that maps the owner's ids to the user's."""
    holder = ["unshare", "--user", "sh", "-c", "echo; exec cat"]
    with subprocess.Popen(holder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        Path(f"/proc/{process.pid}/uid_map").write_text(f"{owner.st_uid} {user.pw_uid} 1")
        Path(f"/proc/{process.pid}/gid_map").write_text(f"{owner.st_gid} {user.pw_gid} 1")
        return os.open(f"/proc/{process.pid}/ns/user", os.O_RDONLY)


def view(source, user):
    """Returns a mount that is not attached anywhere yet."""
    try:
        tree = call(OPEN_TREE, AT_FDCWD, os.fsencode(source), OPEN_TREE_CLONE)
        attributes = struct.pack("4Q", MOUNT_ATTR_IDMAP, 0, 0, mapping(os.stat(source), user))
        call(MOUNT_SETATTR, tree, b"", AT_EMPTY_PATH, attributes, len(attributes))
        return tree
    except OSError as error:
        sys.exit(f"lab: cannot lend {source} to {user.pw_name} ({error.strerror}). Put it on ext4, XFS or Btrfs.")


def make_way(target, user):
    for directory in reversed(target.parents):
        directory.mkdir(exist_ok=True)
        found = directory.stat()
        if not found.st_mode & stat.S_IXOTH and found.st_uid != user.pw_uid:
            subprocess.run(["mount", "--types", "tmpfs", "--options", "mode=755", "cover", directory], check=True)
    target.mkdir(exist_ok=True)


def main():
    user = pwd.getpwnam(sys.argv[1])
    # Every source is opened before any is covered.
    views = [(view(source, user), Path(target)) for source, target in zip(sys.argv[2::2], sys.argv[3::2])]
    for tree, target in views:
        make_way(target, user)
        call(MOVE_MOUNT, tree, b"", AT_FDCWD, os.fsencode(target), MOVE_MOUNT_F_EMPTY_PATH)


main()
