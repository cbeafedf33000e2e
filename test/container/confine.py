"""Runs a command under a Docker seccomp profile, as a container engine would."""
import json
import os
import sys

import seccomp

path, *command = sys.argv[1:]
with open(path, encoding="utf-8") as file:
    profile = json.load(file)
rules = seccomp.SyscallFilter(seccomp.ERRNO(profile["defaultErrnoRet"]))
for group in profile["syscalls"]:
    for name in group["names"]:
        # An engine also passes over the calls that it does not know.
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:
            rules.add_rule(seccomp.ALLOW, name)
rules.load()
os.execvp(command[0], command)
