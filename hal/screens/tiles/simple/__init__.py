"""The simple coding of pictures, which an 8088 can decode as fast as a cable brings it.

Only the encoder is here. The decoder is RTERM's, in tools/dos/rterm/.
docs/internals/tiles.md defines both.
"""
