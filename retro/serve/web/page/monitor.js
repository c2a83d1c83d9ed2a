// The picture's size and the monitor's look. Both come after the canvas, and change no pixel of it.

const GAMMA = 2.2;
const SHARE_WITH_A_BORDER = 0.96;
// As in tube.py: a scan line is two cosines, and each fades out where it would make moiré.
const HARMONICS = [0.8, 0.2], TOO_FEW_ROWS = 2.1, ENOUGH_ROWS = 2.6;

const find = selector => document.querySelector(selector);

export class Monitor {
  #screen; #look;
  #laidOutFor = "";
  #share = 1;

  constructor(screen) {
    this.#screen = screen;
    new ResizeObserver(() => this.#layOut()).observe(find("main"));
    addEventListener("resize", () => this.#layOut());  // The pixels may have changed size.
  }

  // One of monitors.py's.
  set look(look) {
    this.#look = look;
    this.#layOut();
  }

  // The frame may have a new size or border.
  follow() {
    const { canvas, border } = this.#screen, now = `${canvas.width} ${canvas.height} ${border}`;
    if (now === this.#laidOutFor) return;
    this.#laidOutFor = now;
    if (border.some(Boolean)) this.#share = SHARE_WITH_A_BORDER;
    this.#layOut();
  }

  #layOut() {
    const { canvas, border } = this.#screen, look = this.#look, ratio = devicePixelRatio;
    const [depth, white] = canvas.height > 275 ? look.fine : look.open;
    const room = find("main").getBoundingClientRect(), css = pixels => `${pixels / ratio}px`;
    const most = Math.floor(Math.min(room.height, room.width * 3 / 4) * ratio * this.#share);
    const rows = Math.max(bestHeight(depth, canvas.height, most), 3);
    const columns = Math.round(rows * 4 / 3);
    Object.assign(find("#tube").style, {
      left: css(Math.round((room.width * ratio - columns) / 2)),
      top: css(Math.round((room.height * ratio - rows) / 2)),
      width: css(columns),
      height: css(rows),
    });
    const wide = Math.ceil(columns / canvas.width) * canvas.width;
    const high = Math.ceil(rows / canvas.height) * canvas.height;
    Object.assign(find("#zoom").style, {
      width: css(wide),
      height: css(high),
      transform: `scale(${columns / wide}, ${rows / high})`,
    });
  }
}

// Scan lines are clearest with whole rows to each, so a little of the room may go unused.
function bestHeight(depth, lines, room) {
  const whole = Math.floor(room / lines) * lines, mayLose = room / lines >= ENOUGH_ROWS ? 0.03 : 0.1;
  return depth && whole >= Math.max(2 * lines, room * (1 - mayLose)) ? whole : room;
}
