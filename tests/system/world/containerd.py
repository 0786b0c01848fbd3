"""Runs a program under a filter that denies what containerd's default seccomp profile denies.

It is the profile as it applies to a container with no capabilities. Debian's apt needs libseccomp,
so that is always there.
"""

import ctypes
import errno
import os
import socket
import sys

DENIED = """acct add_key bpf chroot clock_settime delete_module fanotify_init finit_module fsconfig
    fsmount fsopen fspick get_mempolicy init_module io_uring_enter io_uring_register io_uring_setup
    ioperm iopl kcmp kexec_file_load kexec_load keyctl lookup_dcookie mbind migrate_pages mount
    mount_setattr move_mount move_pages open_by_handle_at open_tree perf_event_open pidfd_getfd
    pivot_root process_madvise quotactl quotactl_fd reboot request_key set_mempolicy
    set_mempolicy_home_node setdomainname sethostname setns settimeofday swapoff swapon sysfs syslog
    umount2 unshare uselib userfaultfd ustat vhangup"""
NAMESPACE_FLAGS = [1 << bit for bit in (17, 25, 26, 27, 28, 29, 30)]
NO_RANDOM_ADDRESSES = 0x40000
ALLOW, FAIL = 0x7FFF0000, 0x50000
EQUALS, MASKED_EQUALS = 4, 7


class Comparison(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("first", ctypes.c_uint64),
        ("second", ctypes.c_uint64),
    )


seccomp = ctypes.CDLL("libseccomp.so.2")
seccomp.seccomp_init.restype = ctypes.c_void_p
rules = ctypes.c_void_p(seccomp.seccomp_init(ALLOW))


def deny(call, *comparison, error=errno.EPERM):
    number = seccomp.seccomp_syscall_resolve_name(call.encode())
    only_if = ctypes.byref(Comparison(0, *comparison))
    count = 1 if comparison else 0
    failure = seccomp.seccomp_rule_add_array(
        rules, FAIL | error, number, count, only_if
    )
    assert not failure, call


for name in DENIED.split():
    deny(name)
for flag in NAMESPACE_FLAGS:
    deny("clone", MASKED_EQUALS, flag, flag)
deny("clone3", error=errno.ENOSYS)
deny("personality", EQUALS, NO_RANDOM_ADDRESSES)
deny("socket", EQUALS, socket.AF_VSOCK)
deny("socket", EQUALS, socket.AF_ALG)
assert not seccomp.seccomp_load(rules)
os.execv(sys.argv[1], sys.argv[1:])
