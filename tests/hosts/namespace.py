"""Run under `unshare`: raises loopback, hands a listening socket out, and holds the namespace open.

A socket stays in the namespace where it was made, so the test process can serve it from outside.
"""

import fcntl
import socket
import struct
import sys

SIOCSIFFLAGS, IFF_UP = 0x8914, 1

assert [name for _, name in socket.if_nameindex()] == ["lo"]
with socket.socket() as control:
    fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
listener = socket.create_server(("127.0.0.1", 0), backlog=128)
channel = socket.socket(fileno=sys.stdin.fileno())
socket.send_fds(channel, [b"."], [listener.fileno()])
channel.recv(1)
