"""The system calls that Landlock does not govern, as a seccomp filter.

It is assembled here because libseccomp is a system package, and this backend is for machines that have none.
"""

import errno
import os
import struct

from flawline.sandbox import SandboxFault

_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
"""The column in the tables below, and the kernel's AUDIT_ARCH value."""
_Numbers = tuple[int | None, int | None]

_REFUSED: dict[str, _Numbers] = {
    # The network, and sockets of the host's services. io_uring could open them unseen.
    "socket": (41, 198),
    "connect": (42, 203),
    "bind": (49, 200),
    "io_uring_setup": (425, 425),
    # Leaving the process group, by which a job is stopped.
    "setsid": (112, 157),
    "setpgid": (109, 154),
    # Other processes of the same user, and what they share.
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "setpriority": (141, 140),
    "ioprio_set": (251, 30),
    "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119),
    "sched_setattr": (314, 274),
    "shmget": (29, 194),
    "shmat": (30, 196),
    "shmctl": (31, 195),
    "semget": (64, 190),
    "semop": (65, 193),
    "semtimedop": (220, 192),
    "semctl": (66, 191),
    "msgget": (68, 186),
    "msgsnd": (69, 189),
    "msgrcv": (70, 188),
    "msgctl": (71, 187),
    "mq_open": (240, 180),
    "mq_unlink": (241, 181),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # The kernel's own state.
    "unshare": (272, 97),
    "setns": (308, 268),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "syslog": (103, 116),
    # Older Landlock lets any file be cut short by name.
    "truncate": (76, 45),
}
_IGNORED: dict[str, _Numbers] = {
    # These would reach any file of the user's. They report success, so that copying a file still works.
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "chown": (92, None),
    "fchown": (93, 55),
    "lchown": (94, None),
    "fchownat": (260, 54),
    "utime": (132, None),
    "utimes": (235, None),
    "futimesat": (261, None),
    "utimensat": (280, 88),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "fremovexattr": (199, 16),
}
_ONLY_ON_ITSELF: dict[str, _Numbers] = {"prlimit64": (302, 261), "sched_setaffinity": (203, 122)}
_SIGNALLING: dict[str, _Numbers] = {
    "kill": (62, 129),
    "tkill": (200, 130),
    "tgkill": (234, 131),
    "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240),
    "pidfd_send_signal": (424, 424),
}
_OPENING: dict[int, _Numbers] = {1: (2, None), 2: (257, 56)}
"""`open` and `openat`, by the place of their flags."""
_SOCKETPAIR: _Numbers = (53, 199)
_OPENAT2, _FIRST_UNKNOWN = 437, 451
_SOCK_STREAM, _SOCK_TYPE_MASK = 1, 0xF

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_ALLOW, _FAIL_WITH, _KILL = 0x7FFF0000, 0x00050000, 0x80000000
_NUMBER_AT, _ARCHITECTURE_AT, _ARGUMENTS_AT = 0, 4, 16


def _op(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, value)


def _on_call(number: int | None, *then: bytes) -> list[bytes]:
    return [] if number is None else [_op(_IF_EQUAL, number, 0, len(then)), *then]


def _by_argument(place: int, mask: int, value: int, if_equal: bytes, otherwise: bytes) -> list[bytes]:
    return [_op(_LOAD, _ARGUMENTS_AT + 8 * place), _op(_AND, mask), _op(_IF_EQUAL, value, 0, 1), if_equal, otherwise]


def seccomp_filter(machine: str, *, may_signal: bool) -> bytes:
    """`may_signal` is for a Landlock that itself keeps signals within the job."""
    if machine not in _MACHINES:
        raise SandboxFault(f"there is no seccomp filter for {machine}")
    column, architecture = _MACHINES[machine]
    allow, refuse, absent = (_op(_RETURN, to) for to in (_ALLOW, _FAIL_WITH | errno.EPERM, _FAIL_WITH | errno.ENOSYS))
    program = [_op(_LOAD, _ARCHITECTURE_AT), _op(_IF_EQUAL, architecture, 1, 0), _op(_RETURN, _KILL)]
    # Calls newer than these tables, and the x32 numbers, read as missing: the C library then falls back.
    program += [_op(_LOAD, _NUMBER_AT), _op(_IF_AT_LEAST, _FIRST_UNKNOWN, 0, 1), absent, *_on_call(_OPENAT2, absent)]
    for numbers in (_REFUSED if may_signal else _REFUSED | _SIGNALLING).values():
        program += _on_call(numbers[column], refuse)
    for numbers in _IGNORED.values():
        program += _on_call(numbers[column], _op(_RETURN, _FAIL_WITH))
    for numbers in _ONLY_ON_ITSELF.values():
        program += _on_call(numbers[column], *_by_argument(0, 0xFFFFFFFF, 0, allow, refuse))
    # Older Landlock also lets a file that is opened for reading be cut short.
    for place, numbers in _OPENING.items():
        program += _on_call(numbers[column], *_by_argument(place, os.O_ACCMODE | os.O_TRUNC, os.O_TRUNC, refuse, allow))
    # One of a pair of datagram sockets can still send to any address.
    program += _on_call(_SOCKETPAIR[column], *_by_argument(1, _SOCK_TYPE_MASK, _SOCK_STREAM, allow, refuse))
    return b"".join([*program, allow])
