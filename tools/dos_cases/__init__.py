"""The source of the conformance cases that are DOS programs."""
