// Keys go down and up. What has no key of its own (a paste, a phone's keyboard) goes as text.

const SHIFT = 0x02, CTRL = 0x04, ALT = 0x08, NUM_LOCK = 0x20, CAPS_LOCK = 0x40;
const LONGEST_PASTE = 2000;
const IS_APPLE = /Mac|iP/.test(navigator.platform);
// The field is never empty, or a phone would not report Backspace.
const PADDING = " ".repeat(80);

export class Keyboard {
  #field; #send;
  #held = new Set();
  #isAfterDeadKey = false;
  #text = PADDING;  // what the field held when it was last read

  constructor(field, send) {
    this.#field = field;
    this.#send = send;
    field.addEventListener("keydown", event => this.#down(event));
    field.addEventListener("keyup", event => this.#up(event));
    field.addEventListener("input", event => this.#read(event));
    field.addEventListener("compositionend", event => this.#read(event));
    field.addEventListener("focus", () => this.#clear());
    field.addEventListener("blur", () => this.releaseAll());
    field.addEventListener("paste", event => {
      event.preventDefault();
      this.releaseAll();  // or the program would see Ctrl down
      this.#type(event.clipboardData.getData("text/plain"));
    });
  }

  press(position, meaning = position, flags = 0) {
    this.#held.add(position);
    this.#send("down", position, meaning, flags);
  }

  release(position) {
    if (this.#held.delete(position)) this.#send("up", position);
  }

  releaseAll() {
    [...this.#held].forEach(position => this.release(position));
  }

  #down(event) {
    // What follows a dead key is the browser's too, which makes one letter of the two.
    const isAccented = this.#isAfterDeadKey && event.key.length === 1;
    this.#isAfterDeadKey = event.key === "Dead"
      || (this.#isAfterDeadKey && ["Shift", "AltGraph"].includes(event.key));
    if (isAccented || isTheBrowsers(event)) return;
    event.preventDefault();
    // The PC's keyboard repeats a held key by itself.
    if (event.repeat && this.#held.has(event.code)) return;
    this.release(event.code);
    this.press(event.code, meaningOf(event), flagsOf(event));
    // A phone's keys have no position, and may never come up.
    if (!event.code) this.release(event.code);
    if (event.key.length > 1 && this.#text !== PADDING && event.key !== "Shift") this.#clear();
  }

  #up(event) {
    // A Mac reports no key that comes up while Command is down.
    if (event.key === "Meta") this.releaseAll();
    this.release(event.code);
  }

  // A phone's keyboard may rewrite the word so far. The program sees Backspace and the new letters.
  #read(event) {
    // On a desktop, an accent is only half of a letter.
    if (event.isComposing && !matchMedia("(pointer: coarse)").matches) return;
    const before = [...this.#text], after = [...this.#text = this.#field.value];
    let same = 0;
    while (same < before.length && before[same] === after[same]) same++;
    this.#type("\b".repeat(before.length - same) + after.slice(same).join(""));
    if (!event.isComposing && (!after.length || after.includes("\n"))) this.#clear();
  }

  #type(text) {
    if (text) this.#send("text", text.slice(0, LONGEST_PASTE));
  }

  #clear() {
    this.#field.value = this.#text = PADDING;
    this.#field.setSelectionRange(PADDING.length, PADDING.length);
  }
}

// Composing, pasting, zooming, full screen, and the desktop's own shortcuts.
function isTheBrowsers(event) {
  const { key, ctrlKey, shiftKey, altKey } = event;
  return event.isComposing || event.keyCode === 229 || event.metaKey
    || ["Dead", "Unidentified", "Process"].includes(key)
    || (key === "F11" && !ctrlKey && !shiftKey && !altKey)
    || (key === "Insert" && shiftKey)
    || (ctrlKey && !altKey && /^[-+=0v]$/i.test(meaningOf(event)));
}

// AltGr, or Option on a Mac, gives a character instead of a shortcut.
function isTyping(event) {
  const isOption = IS_APPLE && event.altKey && /^[ -~À-ÿ]$/.test(event.key);
  return event.key.length === 1 && (event.getModifierState("AltGraph") || isOption);
}

// With Ctrl or Alt, a key that has no Latin letter in this layout counts by its position.
function meaningOf(event) {
  const isShortcut = (event.ctrlKey || event.altKey) && !isTyping(event);
  const letter = isShortcut && /^[^ -~]$/.test(event.key) && /^(?:Key|Digit)(.)$/.exec(event.code);
  return letter ? letter[1].toLowerCase() : event.key;
}

function flagsOf(event) {
  const shortcut = isTyping(event) ? 0 : event.ctrlKey * CTRL | event.altKey * ALT;
  const hasNumLock = IS_APPLE || event.getModifierState("NumLock")
    || (event.code.startsWith("Numpad") && /^\d$/.test(event.key) && !event.shiftKey);
  return shortcut | event.shiftKey * SHIFT | hasNumLock * NUM_LOCK
    | event.getModifierState("CapsLock") * CAPS_LOCK;
}
