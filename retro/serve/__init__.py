"""`retro serve`: a small host that answers callers, logs them in and offers the games.

- `server` accepts calls, and starts and watches one process for each.
- `plug` says what a listener must do. `line_call` (telnet), `rlogin` and `web` each do it.
- `serial` answers a cable or a modem, and passes the call to the server as a socket.
- `caller` is what runs in a call's own process.
- `messages` and `settings` are what the server and those processes send each other.
"""
