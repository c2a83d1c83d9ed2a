// The canvas, which holds exactly the pixels of the machine's frame. pictures.py has the format.

const HEADER_BYTES = 62, PALETTE_AT = 10, BORDER_AT = 58;
const PHASE_MS = 8000 / 60;  // An EGA's cursor changes every eight frames.

export class Screen {
  border = [0, 0, 0];
  onPainted = () => {};  // It hears how many milliseconds the browser took to be ready for more.
  #context; #image; #stride; #indices;
  #kept = [];
  #blinks = [new Map(), new Map(), new Map(), new Map()];  // for each phase, its cells by place
  #phase = 0; #lines;
  #palette = new Uint32Array(16);
  #pointer = null;
  #isPlanned = false;

  constructor(canvas) {
    this.canvas = canvas;
    // WebKit applies no SVG filter to a canvas that is kept on the graphics card.
    this.#context = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
    setInterval(() => {
      this.#phase = (this.#phase + 1) % this.#blinks.length;
      if (this.#blinks.some(cells => cells.size)) this.#plan();
    }, PHASE_MS);
  }

  take(buffer) {
    const bytes = new Uint8Array(buffer), view = new DataView(buffer);
    const word = at => view.getUint16(at, true);
    const [lines, width, height, count] = [2, 4, 6, 8].map(word);
    if (bytes[1]) this.#kept = [];
    if (width !== this.#image?.width || height !== this.#image.height) {
      this.#resize(width, height, lines);
    }
    const colours = new Uint8Array(this.#palette.buffer).fill(255);
    for (let at = 0; at < 16; at++) {
      colours.set(bytes.subarray(PALETTE_AT + 3 * at, PALETTE_AT + 3 * at + 3), 4 * at);
    }
    this.border = [...bytes.subarray(BORDER_AT, BORDER_AT + 3)];
    const phase = bytes[0];
    this.#blinks[phase].clear();
    let place = 0, next = HEADER_BYTES + 4 * count;
    for (let at = HEADER_BYTES; at < HEADER_BYTES + 2 * count; at += 2) {
      place += word(at);
      const number = word(at + 2 * count) || this.#kept.push(bytes.slice(next, next += 4 * lines));
      if (phase) {
        this.#blinks[phase].set(place, this.#kept[number - 1]);
      } else {
        this.#put(this.#indices, this.#kept[number - 1], place);
        this.#blinks.forEach(cells => cells.delete(place));
      }
    }
    this.#plan();
  }

  // `shape` is its masks in hex, as INT 33h takes them, and its hot spot. Either may be null.
  showPointer(shape, place) {
    const before = this.#pointer;
    this.#pointer = shape && place && { shape, place };
    if (shape !== before?.shape || `${place}` !== `${before?.place}`) {
      if (before || this.#pointer) this.#plan();
    }
  }

  #resize(width, height, lines) {
    Object.assign(this.canvas, { width, height });
    this.#image = new ImageData(width, height);
    this.#lines = lines;
    this.#blinks.forEach(cells => cells.clear());
    this.#stride = Math.ceil(width / 8) * 8;
    this.#indices = new Uint8Array(this.#stride * Math.ceil(height / lines) * lines);
  }

  #put(indices, cell, place) {
    const stride = this.#stride, lines = this.#lines, columns = stride / 8;
    const corner = Math.floor(place / columns) * lines * stride + place % columns * 8;
    for (let pair = 0; pair < cell.length; pair++) {
      const at = corner + (pair >> 2) * stride + (pair & 3) * 2;
      indices[at] = cell[pair] >> 4;
      indices[at + 1] = cell[pair] & 15;
    }
  }

  #plan() {
    if (!this.#isPlanned && this.#image) {
      this.#isPlanned = true;
      requestAnimationFrame(() => this.#paint());
    }
  }

  #paint() {
    this.#isPlanned = false;
    const { width, height, data } = this.#image, pixels = new Uint32Array(data.buffer);
    const palette = this.#palette, indices = this.#indices.slice();
    this.#blinks[this.#phase].forEach((cell, place) => this.#put(indices, cell, place));
    for (let y = 0, to = 0; y < height; y++) {
      for (let from = y * this.#stride, end = from + width; from < end; from++) {
        pixels[to++] = palette[indices[from]];
      }
    }
    if (this.#pointer) this.#layPointerOver(pixels, width, height);
    this.#context.putImageData(this.#image, 0, 0);
    const paintedAt = performance.now();
    requestAnimationFrame(() => this.onPainted(performance.now() - paintedAt));
  }

  // AND with the screen mask and XOR with the cursor mask, in all four planes.
  #layPointerOver(pixels, width, height) {
    const { shape: [masks, hotX, hotY], place } = this.#pointer;
    const byte = at => parseInt(masks.slice(2 * at, 2 * at + 2), 16);
    const planes = (row, column) => (byte(2 * row + (column < 8)) >> 7 - column % 8 & 1) * 15;
    for (let row = 0; row < 16; row++) {
      for (let column = 0; column < 16; column++) {
        const x = place[0] - hotX + column, y = place[1] - hotY + row;
        if (x < 0 || y < 0 || x >= width || y >= height) continue;
        const under = this.#indices[y * this.#stride + x];
        pixels[y * width + x] = this.#palette[under & planes(row, column) ^ planes(16 + row, column)];
      }
    }
  }
}
