"""Usage: delay.py DEVICE MILLISECONDS

Hands every packet that is routed into a TUN device back to the kernel so much later. Many kernels of virtual machines
lack netem, and Java cannot open such a device.
"""

import collections
import fcntl
import os
import select
import struct
import sys
import time

TUNSETIFF, IFF_TUN, IFF_NO_PI = 0x400454CA, 0x0001, 0x1000

device = os.open("/dev/net/tun", os.O_RDWR)
fcntl.ioctl(device, TUNSETIFF, struct.pack("16sH22x", sys.argv[1].encode(), IFF_TUN | IFF_NO_PI))
delay = int(sys.argv[2]) / 1000
held = collections.deque()
while True:
    wait = max(0, held[0][0] - time.monotonic()) if held else None
    if select.select([device], [], [], wait)[0]:
        held.append((time.monotonic() + delay, os.read(device, 65536)))
    while held and held[0][0] <= time.monotonic():
        os.write(device, held.popleft()[1])
