"""Run seeded random programs on DOSBox or QEMU and on the HAL, side by side.

python -m tools.dosbox.compare [--seed N] [--rounds N] [--kind KIND] [--qemu]
"""

import argparse
import sys

from hal.conformance.runner import first_mismatch
from tools.dosbox.launch import EmulatorError
from tools.dosbox.probe import DOSBOX, QEMU, record
from tools.dosbox.programs import KINDS, QEMU_KINDS, random_case


def difference(kind: str, seed: int, emulator: str = DOSBOX) -> str | None:
    return first_mismatch(record(random_case(kind, seed, emulator), emulator))


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("--seed", type=int, default=0, help="of the first round")
    parser.add_argument("--rounds", type=int, default=10, help="each is one program of each kind")
    parser.add_argument("--kind", choices=KINDS | QEMU_KINDS, action="append", help="default: all")
    parser.add_argument("--qemu", action="store_true", help="compare the chips with QEMU's")
    args = parser.parse_args(argv)
    emulator, kinds = (QEMU, QEMU_KINDS) if args.qemu else (DOSBOX, KINDS)
    if not set(args.kind or ()) <= set(kinds):
        parser.error(f"{emulator} runs only these kinds: {', '.join(kinds)}")
    seeds = range(args.seed, args.seed + args.rounds)
    programs = [(kind, seed) for seed in seeds for kind in args.kind or kinds]
    agreed = 0
    try:
        for kind, seed in programs:
            if found := difference(kind, seed, emulator):
                print(f"--kind {kind} --seed {seed}: {found}", flush=True)
            agreed += not found
    except EmulatorError as error:
        print(f"compare: {error}", file=sys.stderr)
        return 1
    print(f"{agreed} of {len(programs)} programs agree")
    return 0 if agreed == len(programs) > 0 else 1


if __name__ == "__main__":
    sys.exit(main())
