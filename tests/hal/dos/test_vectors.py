"""The hardware vectors that were recorded on DOSBox, run here as the same 8086 program."""

import hashlib

import pytest

from hal.conformance.vectors import installed_files, load
from tests.hal.dos.running import run
from tests.support.programs import need
from tools.dosbox import probe
from tools.dosbox.launch import assemble

FILES = {
    path.stem: cases
    for path in installed_files()
    if (cases := [case for case in load(path) if probe.DOSBOX in case.oracle])
}


def seen_on_the_cpu(case, folder):
    (folder / "ops.inc").write_text("".join(f"{probe._macro(op)}\n" for op in case.ops))
    assemble(probe._SOURCE, folder / "PROBE.COM")
    pc = run(folder / "PROBE.COM").pc
    seen, ops = (folder / "SEEN.BIN").read_bytes(), []
    for op in case.ops:
        size = probe._size_seen(op)
        ops.append(probe._with_seen(op, seen[:size]))
        seen = seen[size:]
    digest = case.rgb_sha256 and hashlib.sha256(pc.frame().rgb().tobytes()).hexdigest()
    return case._replace(ops=tuple(ops), rgb_sha256=digest)


@pytest.mark.parametrize("name", FILES)
def test_the_vectors_pass_as_8086_code(tmp_path, name):
    need("nasm")

    assert [it.name for it in FILES[name] if seen_on_the_cpu(it, tmp_path) != it] == []
