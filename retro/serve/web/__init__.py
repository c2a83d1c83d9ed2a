"""A browser as one more host. `page/` is what runs in it."""
