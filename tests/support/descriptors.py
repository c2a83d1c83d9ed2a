"""Reading and writing by number. On Windows the number is a socket's, which `os.read` refuses."""

import os
import socket
import sys
from contextlib import contextmanager

if sys.platform == "win32":

    @contextmanager
    def _borrowed(handle):
        connection = socket.socket(fileno=handle)
        try:
            yield connection
        finally:
            connection.detach()

    def read(handle, limit):
        with _borrowed(handle) as connection:
            return connection.recv(limit)

    def write(handle, data):
        with _borrowed(handle) as connection:
            return connection.send(data)

    close = socket.close
else:
    read, write, close = os.read, os.write, os.close
