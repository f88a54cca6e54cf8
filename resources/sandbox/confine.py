"""A script that confines itself with Landlock and seccomp, and then becomes the job.

It starts for every job, so it imports little. Its first argument is the plan that `landlock.py` wrote.
"""

import ctypes
import marshal
import os
import struct
import sys

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF, _PATH_BENEATH = 444, 445, 446, 1
_SET_PDEATHSIG, _SET_SECCOMP, _SET_NO_NEW_PRIVS, _FILTER_MODE, _SIGKILL = 1, 22, 38, 2, 9
_CAPABILITY_VERSION = 0x20080522


def _call(function: str, *arguments: int | bytes | None) -> int:
    result: int = getattr(_LIBC, function)(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{function} {arguments[0]!r}: {os.strerror(ctypes.get_errno())}")
    return result


def _confine(ruleset_attributes: bytes, rules: list[tuple[str, int]], program: bytes) -> None:
    _call("prctl", _SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    # Under no_new_privs not even root gets its capabilities back from exec.
    _call("capset", struct.pack("Ii", _CAPABILITY_VERSION, 0), bytes(24))
    _call("prctl", _SET_PDEATHSIG, _SIGKILL, 0, 0, 0)
    ruleset = _call("syscall", _CREATE_RULESET, ruleset_attributes, len(ruleset_attributes), 0)
    for path, rights in rules:
        try:
            descriptor = os.open(path, os.O_PATH)
        except (FileNotFoundError, PermissionError):
            continue
        _call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, descriptor), 0)
        os.close(descriptor)
    _call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
    instructions = ctypes.create_string_buffer(program)
    _call(
        "prctl", _SET_SECCOMP, _FILTER_MODE, struct.pack("HP", len(program) // 8, ctypes.addressof(instructions)), 0, 0
    )


if __name__ == "__main__":
    _LIBC = ctypes.CDLL(None, use_errno=True)
    with open(sys.argv[1], "rb") as _file:  # noqa: PTH123
        _plan = marshal.load(_file)
    os.chdir(_plan["workdir"])
    _confine(_plan["ruleset"], _plan["rules"], _plan["filter"])
    # Python ignores these two, and the job would inherit that.
    for _signal in _plan["default_signals"]:
        _LIBC.signal(_signal, None)
    os.execve(sys.argv[2], sys.argv[2:], _plan["environment"])
