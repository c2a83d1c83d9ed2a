"""Scan-out as IBM's manual describes it, a line and a dot at a time, remembering nothing."""

from hal.ega import crtc


def scan_out(ega, cursor_lit, text_lit):
    """The colour of each dot, as a list of lines."""
    chip, attributes = ega.crtc, ega.attributes
    row_start, row_scan = chip.start_address, chip.registers[crtc.PRESET_ROW_SCAN] & 0x1F
    row_start += row_scan // chip.row_height * chip.row_pitch
    row_scan %= chip.row_height
    picture = []
    for line in range(chip.lines):
        dots = []
        for column in range(chip.columns + 1):
            dots += _eight_dots(ega, (row_start + column) % 0x10000, row_scan, cursor_lit, text_lit)
        shown = dots[attributes.pel_panning :][: 8 * chip.columns]
        picture.append([dot & attributes.plane_enable for dot in shown])
        row_scan += 1
        if row_scan == chip.row_height:
            row_start, row_scan = row_start + chip.row_pitch, 0
        if line == chip.scan_line(crtc.LINE_COMPARE):
            row_start = row_scan = 0
    return picture


def _eight_dots(ega, counter, row_scan, cursor_lit, text_lit):
    chip = ega.crtc
    address = counter * 2 % 0x10000 if chip.word_mode else counter
    for bit in 0, 1:  # Compatibility Mode Support, and Select Row Scan Counter
        if not chip.registers[crtc.MODE_CONTROL] >> bit & 1:
            address = address & ~(0x2000 << bit) | (row_scan >> bit & 1) << 13 + bit
    fetched = [plane[address] for plane in ega.planes]
    if not ega.attributes.graphics:
        has_cursor = cursor_lit and counter == chip.address(crtc.CURSOR_LOCATION)
        return _character(ega, *fetched[:2], row_scan, has_cursor, text_lit)
    if ega.graphics.shifts_pairs:
        return [
            fetched[plane] >> shift & 3 | (fetched[plane + 2] >> shift & 3) << 2
            for plane in (0, 1)
            for shift in (6, 4, 2, 0)
        ]
    return [sum((byte >> 7 - x & 1) << n for n, byte in enumerate(fetched)) for x in range(8)]


def _character(ega, character, attribute, row_scan, has_cursor, text_lit):
    block = ega.sequencer.font_blocks[attribute >> 3 & 1]
    pattern = ega.planes[2][block * 0x4000 + character * 32 + row_scan]
    foreground, background = attribute & 15, attribute >> 4
    if attribute & 0x77 == 1 and row_scan == ega.crtc.registers[crtc.UNDERLINE_LOCATION] & 0x1F:
        pattern = 0xFF
    if ega.attributes.blinks and background >= 8:
        background -= 8
        pattern *= text_lit
    if has_cursor and row_scan in ega.crtc.cursor_lines:
        pattern = 0xFF
    return [foreground if pattern >> 7 - x & 1 else background for x in range(8)]
