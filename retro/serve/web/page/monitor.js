// The picture's size and the monitor's look. Both come after the canvas, and change no pixel of it.
// The numbers are those of monitors.py, and the formulas those of tube.py.

const GAMMA = 2.2, LUMINANCE = [0.2126, 0.7152, 0.0722];
const GLOW_SPREAD = 1.6;  // pixels of the frame
const HARMONICS = [0.8, 0.2], TOO_FEW_ROWS = 2.1, ENOUGH_ROWS = 2.6;
const FINEST_LINE = 1.25;  // CSS pixels. Scan lines that are too fine to see would only dim.
const SHARE_WITH_A_BORDER = 0.96;
const SLOW_MS = 45, MOST_SLOW_PAINTS = 6;

const find = selector => document.querySelector(selector);
const css = pixels => `${pixels / devicePixelRatio}px`;

export class Monitor {
  #screen; #look;
  #laidOutFor = "";
  #share = 1; #filters = 0;
  #hasPower; #slowPaints = 0;

  constructor(screen) {
    this.#screen = screen;
    screen.onPainted = lateness => this.#notePaint(lateness);
    new ResizeObserver(() => this.#layOut()).observe(find("main"));
    addEventListener("resize", () => this.#layOut());  // The pixels may have changed size.
  }

  set look(look) {
    this.#look = look;
    this.#layOut();
  }

  // The frame may have a new size or border.
  follow() {
    const { canvas, border } = this.#screen, now = `${canvas.width} ${canvas.height} ${border}`;
    if (now === this.#laidOutFor) return;
    this.#laidOutFor = now;
    if (border.some(Boolean)) this.#share = SHARE_WITH_A_BORDER;  // and then the room stays
    this.#layOut();
  }

  #layOut() {
    const { canvas: { width, height }, border } = this.#screen, look = this.#look;
    const [depth] = height > 275 ? look.fine : look.open;
    const box = find("main").getBoundingClientRect();
    const room = [box.width, box.height].map(side => side * devicePixelRatio);
    const most = Math.floor(Math.min(room[1], room[0] * 3 / 4) * this.#share);
    const rows = Math.max(bestHeight(depth, height, most), 3), columns = Math.round(rows * 4 / 3);
    Object.assign(find("#tube").style, {
      left: css(Math.round((room[0] - columns) / 2)),
      top: css(Math.round((room[1] - rows) / 2)),
      width: css(columns),
      height: css(rows),
      boxShadow: `0 0 0 ${css(Math.round(rows * (1 / this.#share - 1) * 0.7))} rgb(${tinted(look, border)})`,
    });
    this.#enlarge(columns, rows);
    const gaps = depth && rows / devicePixelRatio / height >= FINEST_LINE ? gapShape(rows, height) : [];
    find("#scan-lines").style.backgroundImage = gaps.some(Boolean) ? scanLines(gaps, depth) : "";
  }

  // For pixels that are both sharp and even, the canvas is enlarged by whole times, and that is
  // shrunk smoothly. A browser keeps those two steps apart only under a filter and a perspective.
  #enlarge(columns, rows) {
    const { width, height } = this.#screen.canvas, { style } = find("#zoom"), look = this.#look;
    const ratio = devicePixelRatio, whole = (pixels, size) => {
      const times = Math.ceil(pixels / size) / ratio;
      return size * (Number.isInteger(ratio) ? Math.ceil(times) : times);
    };
    const [wide, high] = [whole(columns, width), whole(rows, height)];
    const [across, down] = [columns / ratio / wide, rows / ratio / high];
    const steps = phosphor(look) + (this.#hasPower ? glow(look, wide / width, high / height) : "");
    const id = `look-${++this.#filters}`;  // WebKit would not notice new steps under an old name.
    Object.assign(find("filter"), { id, innerHTML: steps });
    style.cssText = "";
    if (this.#hasPower) {
      style.width = `${wide}px`;
      style.height = `${high}px`;
      style.transform = `matrix3d(${across},0,0,0, 0,${down},0,1e-7, 0,0,1,0, 0,0,0,1)`;
      style.filter = "brightness(0.999)";
    }
    if (steps) style.filter = `url(#${id})`;
    style.imageRendering = columns < width ? "auto" : "pixelated";
  }

  // The glow and the even pixels take a graphics card, and one that keeps up.
  #notePaint(lateness) {
    const before = this.#hasPower;
    this.#slowPaints = lateness > SLOW_MS && !document.hidden ? this.#slowPaints + 1 : 0;
    this.#hasPower = (before ?? hasGraphicsCard()) && this.#slowPaints < MOST_SLOW_PAINTS;
    if (this.#hasPower !== Boolean(before)) this.#layOut();
  }
}

function hasGraphicsCard() {
  const gl = document.createElement("canvas").getContext("webgl", { failIfMajorPerformanceCaveat: true });
  let name = gl?.getParameter(gl.RENDERER);
  if (name === "WebKit WebGL") {  // which says nothing
    name = gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL);
  }
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return Boolean(name) && !/SwiftShader|llvmpipe|Basic Render/.test(name);
}

// Scan lines are clearest with whole rows to each, so a little of the room may go unused.
function bestHeight(depth, lines, room) {
  const whole = Math.floor(room / lines) * lines, mayLose = room / lines >= ENOUGH_ROWS ? 0.03 : 0.1;
  return depth && whole >= Math.max(2 * lines, room * (1 - mayLose)) ? whole : room;
}

// How far into a gap each row is: up to 1 between two lines, and 0 on average.
function gapShape(rows, lines) {
  const rowsALine = rows / lines, isWhole = Number.isInteger(rowsALine);
  const strengths = HARMONICS.map((share, at) => {
    const each = rowsALine / (at + 1), angle = Math.PI / each;
    const fade = isWhole ? each >= 2 : (each - TOO_FEW_ROWS) / (ENOUGH_ROWS - TOO_FEW_ROWS);
    return Math.max(0, Math.min(fade, 1)) * share * Math.sin(angle) / angle;
  });
  return Array.from({ length: rows }, (_, row) => {
    const angle = 2 * Math.PI * (row + (isWhole ? 1 : 0.5)) / rowsALine;
    return strengths.reduce((sum, strength, at) => sum + strength * Math.cos((at + 1) * angle), 0);
  });
}

// A strip of shadows, one for each row.
function scanLines(gaps, depth) {
  const easel = Object.assign(document.createElement("canvas"), { width: 64, height: gaps.length });
  const brush = easel.getContext("2d"), brightest = 1 - depth * Math.min(...gaps);
  gaps.forEach((gap, row) => {
    brush.globalAlpha = 1 - ((1 - depth * gap) / brightest) ** (1 / GAMMA);
    brush.fillRect(0, row, easel.width, 1);
  });
  return `url(${easel.toDataURL()})`;
}

function tinted(look, colour) {
  const light = colour.reduce((sum, level, at) => sum + (level / 255) ** GAMMA * LUMINANCE[at], 0);
  return look.phosphor?.map(level => Math.round(level * light ** (1 / look.contrast))) ?? colour;
}

// The steps of the SVG filter

function phosphor(look) {
  return !look.phosphor ? "" : curves("", () => [1, GAMMA])
    + `<feColorMatrix values="${`${LUMINANCE.join(" ")} 0 0 `.repeat(3)} 0 0 0 1 0"/>`
    + curves('result="tinted"', channel => [look.phosphor[channel] / 255, 1 / look.contrast]);
}

function glow(look, across, down) {
  return !look.glow ? "" : `<feGaussianBlur stdDeviation="${GLOW_SPREAD * across} ${GLOW_SPREAD * down}"/>`
    + curves("", () => [look.glow, 1])
    + `<feBlend in2="${look.phosphor ? "tinted" : "SourceGraphic"}" mode="lighten"/>`;
}

function curves(attributes, curveOf) {
  const each = [..."RGB"].map((name, channel) => {
    const [amplitude, exponent] = curveOf(channel);
    return `<feFunc${name} type="gamma" amplitude="${amplitude}" exponent="${exponent}"/>`;
  });
  return `<feComponentTransfer ${attributes}>${each.join("")}</feComponentTransfer>`;
}
