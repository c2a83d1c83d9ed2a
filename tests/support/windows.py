"""What stands in for a pty on Windows, which has none."""

import _winapi
import msvcrt
import os
import socket
import threading
import uuid
from contextlib import suppress

_CHUNK = 4096


def _in_background(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()


def _copy(read, write):
    with suppress(OSError):
        while data := read(_CHUNK):
            write(data)


class _Pipe:
    """A two-way pipe. `far` is a descriptor for a child's standard streams."""

    def __init__(self):
        name = rf"\\.\pipe\retro-{uuid.uuid4()}"
        mode = _winapi.PIPE_ACCESS_DUPLEX | _winapi.FILE_FLAG_OVERLAPPED
        self._handle = _winapi.CreateNamedPipe(name, mode, 0, 1, _CHUNK, _CHUNK, 0, _winapi.NULL)
        access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
        far = _winapi.CreateFile(name, access, 0, _winapi.NULL, _winapi.OPEN_EXISTING, 0, 0)
        self.far = msvcrt.open_osfhandle(far, os.O_RDWR)
        self._reading = None

    def recv(self, limit):
        self._reading, _ = _winapi.ReadFile(self._handle, limit, overlapped=True)
        self._reading.GetOverlappedResult(True)
        return self._reading.getbuffer()

    def sendall(self, data):
        _winapi.WriteFile(self._handle, data, overlapped=True)[0].GetOverlappedResult(True)

    def close(self):
        if self._reading:
            self._reading.cancel()
        handle, self._handle = self._handle, _winapi.NULL
        _winapi.CloseHandle(handle)


class PtyStandIn:
    """`master` is a socket handle. Threads join it to a pipe, or to whoever opens `path`."""

    def __init__(self):
        master, self._inner = socket.socketpair()
        self.master = master.detach()
        self._pipe = self._listener = self._far = None
        self._joined = threading.Event()

    @property
    def slave(self):
        if not self._pipe:
            self._pipe = _Pipe()
            self._join(self._pipe)
        return self._pipe.far

    @property
    def path(self):
        if not self._listener:
            self._listener = socket.create_server(("127.0.0.1", 0))
            _in_background(self._accept)
        return f"socket://127.0.0.1:{self._listener.getsockname()[1]}"

    def _accept(self):
        with suppress(OSError):
            while True:  # like a port, it can be opened again
                self._join(self._listener.accept()[0])

    def _join(self, far):
        self._far = far
        _in_background(_copy, far.recv, self._inner.sendall)
        if not self._joined.is_set():
            self._joined.set()
            _in_background(self._pass_keys_on)

    def _pass_keys_on(self):
        def send(keys):
            with suppress(OSError):
                self._far.sendall(keys)

        _copy(self._inner.recv, send)
        self._far.close()
        self._inner.close()

    def close(self):
        if self._pipe:
            os.close(self._pipe.far)
        if self._listener:
            self._listener.close()
        if not self._joined.is_set():
            self._inner.close()
