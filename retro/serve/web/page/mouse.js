// A mouse or a finger as the PC's mouse. A tap is a click, and a long press is the right button.

const LEFT = 1, RIGHT = 2;
const MOVE_MS = 25, LONG_PRESS_MS = 550;
const WOBBLE = 12;  // CSS pixels that a finger may move, and still tap

export class Mouse {
  place = null;  // in pixels of the frame, once the mouse has been over it
  #canvas; #send; #moved;
  #buttons = 0;
  #exact = [0, 0];
  #moveTimer = 0; #isMoveDue = false;
  #touch = null;
  #wantsMotion = false;

  constructor(canvas, send, moved) {
    this.#canvas = canvas;
    this.#send = send;
    this.#moved = moved;
    for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"]) {
      canvas.addEventListener(type, event => {
        if (event.pointerType === "mouse") this.#takeMouse(event);
        else this.#takeFinger(event);
      });
    }
    // No menu, no scrolling or pasting by the middle button, and the keyboard keeps the focus.
    for (const type of ["contextmenu", "mousedown", "mouseup", "auxclick"]) {
      canvas.addEventListener(type, event => event.preventDefault());
    }
    addEventListener("blur", () => this.#set(0));
  }

  get isHeld() {
    return document.pointerLockElement === this.#canvas;
  }

  // A program that steers by the mouse's motion holds it from the next click, until Esc.
  set wantsMotion(wants) {
    this.#wantsMotion = wants;
    if (this.isHeld && !wants) document.exitPointerLock();
  }

  #takeMouse(event) {
    if (event.type === "pointerdown" && !this.isHeld) {
      this.#canvas.setPointerCapture(event.pointerId);
      if (this.#wantsMotion) this.#canvas.requestPointerLock()?.catch(() => {});
    }
    this.#moveTo(event);
    // A press that began beside the picture is no click.
    if (event.type === "pointerdown" || this.#buttons) this.#set(event.buttons & 7);
  }

  #takeFinger(event) {
    const touch = this.#touch;
    if (event.type === "pointerdown") {
      this.#endTouch();  // A second finger begins a pinch.
      if (!event.isPrimary) return;
      this.#moveTo(event);
      const timer = setTimeout(() => this.#endTouch(RIGHT), LONG_PRESS_MS);
      this.#touch = { x: event.clientX, y: event.clientY, timer };
    } else if (touch && event.type !== "pointermove") {
      this.#endTouch(event.type === "pointerup" && !this.#buttons ? LEFT : 0);
    } else if (touch) {
      if (Math.hypot(event.clientX - touch.x, event.clientY - touch.y) > WOBBLE) {
        clearTimeout(touch.timer);
        this.#set(LEFT);
      }
      if (this.#buttons) this.#moveTo(event);
    }
  }

  #endTouch(click = 0) {
    clearTimeout(this.#touch?.timer);
    this.#touch = null;
    if (click) this.#set(click);
    this.#set(0);
  }

  #moveTo(event) {
    const box = this.#canvas.getBoundingClientRect(), { width, height } = this.#canvas;
    const across = width / box.width, down = height / box.height;
    const within = (value, size) => Math.max(0, Math.min(value, size - 1));
    this.#exact = this.isHeld
      ? [this.#exact[0] + event.movementX * across, this.#exact[1] + event.movementY * down]
      : [within((event.clientX - box.x) * across, width), within((event.clientY - box.y) * down, height)];
    const place = this.#exact.map(Math.floor);
    if (`${place}` === `${this.place}`) return;
    this.place = place;
    this.#moved();
    this.#isMoveDue = true;
    if (!this.#moveTimer) this.#reportMove();
  }

  #reportMove() {
    this.#moveTimer = this.#isMoveDue ? setTimeout(() => this.#reportMove(), MOVE_MS) : 0;
    if (this.#isMoveDue) this.report();
  }

  #set(buttons) {
    if (buttons === this.#buttons) return;
    this.#buttons = buttons;
    this.report();
  }

  report() {
    this.#isMoveDue = false;
    if (this.place) this.#send("mouse", ...this.place, this.#buttons);
  }
}
