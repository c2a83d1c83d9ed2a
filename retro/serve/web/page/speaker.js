// The speaker: its square waves, through the same small cone as in the window. See sound.py.

const CLOCK_HZ = 1193182, HEADER_BYTES = 16, GAIN = 0.27;
const IN_HAND = 0.07, FURTHEST_AHEAD = 0.6;  // seconds

export class Speaker {
  cone = null;  // the numbers of its three filters
  #isMuted = false;
  #context; #input; #output;
  #offset = -Infinity;  // samples from the machine's time to the sound card's
  #playsUntil = 0;
  #end = 0; #area = 0; #rest = 0;  // what `render` carries from one piece to the next

  // A browser allows sound only after a key or a click.
  wake() {
    this.#context ??= new AudioContext();
    if (this.#context.state !== "running") this.#context.resume().catch(() => {});
  }

  mute(isMuted) {
    this.#isMuted = isMuted;
    if (this.#output) this.#output.gain.value = isMuted ? 0 : GAIN;
  }

  take(buffer) {
    const context = this.#context;
    if (this.#isMuted || context?.state !== "running") return;
    const rate = context.sampleRate, start = new DataView(buffer).getFloat64(8, true);
    const samples = this.render(start, new Uint32Array(buffer, HEADER_BYTES), rate);
    if (!samples.length) return;
    const first = Math.floor(start * rate / CLOCK_HZ);
    const ahead = (first + this.#offset) / rate - context.currentTime;
    // Once all has been played, a delay that a slow moment has left behind can be made up.
    const isQuiet = context.currentTime > this.#playsUntil;
    if (ahead < 0.005 || ahead > (isQuiet ? 2 * IN_HAND : FURTHEST_AHEAD)) {
      this.#offset = Math.round((context.currentTime + IN_HAND) * rate) - first;
    }
    const source = context.createBufferSource();
    source.buffer = context.createBuffer(1, samples.length, rate);
    source.buffer.copyToChannel(samples, 0);
    source.connect(this.#input ??= this.#makeCone());
    source.start((first + this.#offset) / rate);
    this.#playsUntil = (first + this.#offset + samples.length) / rate;
  }

  // Each sample is the mean level in its time, so an edge between two samples is not lost.
  render(start, waves, rate) {
    const step = CLOCK_HZ / rate, samples = [];
    if (start !== this.#end) this.#area = 0;
    let next = Math.floor(start / step) + 1;
    for (let at = 0; at < waves.length; at += 4) {
      const [length, period, high, phase] = waves.subarray(at, at + 4);
      // A tone swings about its own mean, and a steady level sinks back, so that neither thumps.
      const areaTo = time => {
        const into = (time - start + phase) % period;
        return period ? Math.min(into, high) - into * high / period : high * (time - start);
      };
      let counted = areaTo(start);
      for (; next * step <= start + length; next++) {
        const area = areaTo(next * step), level = (this.#area + area - counted) / step;
        this.#rest += (level - this.#rest) * 200 / rate;
        samples.push(level - this.#rest);
        [this.#area, counted] = [0, area];
      }
      this.#area += areaTo(start + length) - counted;
      start += length;
    }
    this.#end = start;
    return Float32Array.from(samples);
  }

  #makeCone() {
    const [bass, ring, treble] = this.cone, decibels = times => 20 * Math.log10(times);
    const filter = (type, frequency, Q, gain = 0) =>
      new BiquadFilterNode(this.#context, { type, frequency, Q, gain });
    this.#output = new GainNode(this.#context, { gain: GAIN });
    const input = filter("highpass", bass[0], decibels(bass[1]));
    input
      .connect(filter("peaking", ring[0], ring[1] / Math.sqrt(ring[2]), decibels(ring[2])))
      .connect(filter("lowpass", treble[0], decibels(treble[1])))
      .connect(this.#output)
      .connect(this.#context.destination);
    return input;
  }
}
