"""Calls on a serial line, by null-modem cable or by modem."""
