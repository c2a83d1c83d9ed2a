"""`retro serve`. The server answers (`listener`, `attendant`) and hands each call, as a socket,
to the `switchboard`, which gives it a process of its own (`process`). That process runs `caller`.
"""
