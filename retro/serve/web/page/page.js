// The call, and the page's buttons. browser.py is the other end.

import { Keyboard } from "./keyboard.js";
import { Monitor } from "./monitor.js";
import { Mouse } from "./mouse.js";
import { Screen } from "./screen.js";
import { Speaker } from "./speaker.js";

const SOUND = 4;
const HEARTBEAT_MS = 15000, MOST_SILENCES = 3;
const offer = JSON.parse(document.body.dataset.offer);
const find = selector => document.querySelector(selector);
const canvas = find("canvas"), field = find("#typing");
const hasGuests = Object.keys(offer.guestGames).length > 0;
const isPhone = matchMedia("(pointer: coarse)");

let socket, watch, guestGame, state = {};

const screen = new Screen(canvas), speaker = new Speaker(), monitor = new Monitor(screen);
const keyboard = new Keyboard(field, send), mouse = new Mouse(canvas, send, showPointer);

// The call

function call(game = "") {
  hangUp();
  const url = new URL("call", location.href);
  url.protocol = location.protocol === "https:" ? "wss:" : "ws:";
  if (hasGuests) url.search = new URLSearchParams({ guest: game, ticket: ticket() });
  [guestGame, state] = [game, {}];
  keyboard.releaseAll();
  neededKeys = undefined;
  let words = "No answer. The board may be closed, or the network down.", silences = 0;
  socket = new WebSocket(url);
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => {
    silences = 0;
    if (typeof data !== "string") return takeBytes(data);
    const [kind, ...parts] = JSON.parse(data);
    words = "The connection has dropped.";
    if (kind === "end") words = parts[0] || "The call has ended.";
    if (kind === "cone") speaker.cone = parts;
    if (kind === "state") takeState(parts[0]);
  };
  socket.onclose = () => end(words);
  // A browser may take minutes to notice that the network has gone.
  watch = setInterval(() => ++silences > MOST_SILENCES && end(words), HEARTBEAT_MS);
  notify("Calling…");
  offerGuestGames(!game);
  field.focus({ preventScroll: true });
}

function hangUp() {
  clearInterval(watch);
  if (socket) {
    socket.onmessage = socket.onclose = null;
    socket.close();
  }
}

function end(words) {
  hangUp();
  takeState({ shape: null, drawsPointer: false, wantsMotion: false });
  notify(words, true);
  offerGuestGames(true);
  find("#again").focus();
}

function notify(words, isOver = false) {
  find("#notice").hidden = !words;
  find("#words").textContent = words;
  find("#again").hidden = !isOver;
  document.body.classList.toggle("over", isOver);
}

function send(...message) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function takeBytes(buffer) {
  if (new Uint8Array(buffer)[0] === SOUND) return speaker.take(buffer);
  screen.take(buffer);
  monitor.follow();
  if (!find("#notice").hidden) notify("");
}

function takeState(changes) {
  Object.assign(state, changes);
  if (changes.program > 1) offerGuestGames(false);  // The first is the log-in.
  // A driver's pointer starts in the middle, but a click would land where the mouse is.
  if (state.drawsPointer && state.program !== state.placedIn) {
    state.placedIn = state.program;
    mouse.report();
  }
  if ("hasCursor" in changes || "takesClicks" in changes) followNeedForKeys();
  mouse.wantsMotion = state.wantsMotion;
  canvas.classList.toggle("draws-pointer", state.drawsPointer);
  showPointer();
}

// The pointer is drawn where our own mouse is, unless the program has put it somewhere else.
function showPointer() {
  screen.showPointer(state.shape, state.place ?? mouse.place);
}

// By this a guest who calls again gets the same game back.
function ticket() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const fresh = [...bytes].map(byte => byte.toString(16).padStart(2, "0")).join("");
  remember("ticket", recall("ticket") ?? fresh);
  return recall("ticket");
}

function offerGuestGames(isOffered) {
  find("#guests").hidden = !(isOffered && hasGuests);
}

// A phone's keyboard. It is needed where there is a cursor and nothing to tap.

let needTimer, neededKeys, tallest = new Map();

// A program may be between two screens, so wait a moment.
function followNeedForKeys() {
  clearTimeout(needTimer);
  needTimer = setTimeout(() => {
    const needsKeys = !state.takesClicks && (state.hasCursor || neededKeys);
    if (needsKeys !== neededKeys) showKeyboard(neededKeys = needsKeys);
  }, 300);
}

function showKeyboard(isShown) {
  if (!isPhone.matches || socket.readyState !== WebSocket.OPEN) return;
  field.inputMode = isShown ? "text" : "none";
  field.blur();
  field.focus({ preventScroll: true });
}

// Only its effect on the page tells. A phone may have refused it, or its owner put it away.
function isKeyboardUp() {
  const height = visualViewport.height * visualViewport.scale;
  tallest.set(innerWidth, Math.max(tallest.get(innerWidth) ?? 0, innerHeight, height));
  return height < tallest.get(innerWidth) - 120;
}

// Some phones raise it only during a tap.
canvas.onclick = () => state.takesClicks === false && !isKeyboardUp() && showKeyboard(true);
find("#show-keyboard").onclick = () => showKeyboard(!isKeyboardUp());
if (isPhone.matches) field.inputMode = "none";

// An iPhone's keyboard lies over the page, instead of making it smaller.
function fitAboveKeyboard() {
  const height = visualViewport.height * visualViewport.scale;
  document.body.style.height = isPhone.matches && isKeyboardUp() ? `${height}px` : "";
}

visualViewport.onresize = fitAboveKeyboard;
fitAboveKeyboard();

// The buttons

const remembered = new Map();  // A browser may refuse to store anything.

function recall(name) {
  try {
    return remembered.get(name) ?? localStorage.getItem(`retro-hal ${name}`);
  } catch {
    return null;
  }
}

function remember(name, value) {
  remembered.set(name, value);
  try {
    localStorage.setItem(`retro-hal ${name}`, value);
  } catch {}
}

function chooseMonitor(name) {
  find("#monitor").value = Object.hasOwn(offer.monitors, name) ? name : offer.monitor;
  monitor.look = offer.monitors[find("#monitor").value];
}

function mute(isMuted) {
  speaker.mute(isMuted);
  find("#mute").setAttribute("aria-pressed", isMuted);
}

find("#monitor").append(...Object.keys(offer.monitors).map(name => new Option(name)));
find("#monitor").onchange = ({ target }) => {
  remember("monitor", target.value);
  chooseMonitor(target.value);
  if (!isUsingKeys) field.focus({ preventScroll: true });
};
find("#mute").onclick = () => {
  remember("muted", recall("muted") === "yes" ? "no" : "yes");
  mute(recall("muted") === "yes");
};
find("#full-screen").hidden = !document.fullscreenEnabled;
find("#full-screen").onclick = async () => {
  if (document.fullscreenElement) return document.exitFullscreen();
  await document.documentElement.requestFullscreen();
  navigator.keyboard?.lock().catch(() => {});  // Where this works, Esc and Ctrl+W reach the PC.
};
find("#again").onclick = () => call(guestGame);
for (const [name, title] of Object.entries(offer.guestGames)) {
  const button = find("#guests").appendChild(document.createElement("button"));
  button.textContent = title;
  button.onclick = () => call(name);
}
for (const button of find("#keys").children) {
  button.onpointerdown = () => keyboard.press(button.dataset.key);
  button.onpointerup = button.onpointerleave = () => keyboard.release(button.dataset.key);
  button.tabIndex = -1;
}

// The focus stays with the PC's keyboard, unless the caller's keys take it away.

let isUsingKeys = false;

addEventListener("mousedown", event => {
  if (event.target.closest("select, label")) return;
  event.preventDefault();
  if (socket.readyState <= WebSocket.OPEN) field.focus({ preventScroll: true });
});
addEventListener("pointerup", () => {
  isUsingKeys = false;
  speaker.wake();
});
addEventListener("keydown", event => {
  const isAtPC = event.target === field;
  const asks = event.key === "ContextMenu" || (event.key === "Enter" && event.ctrlKey && event.altKey);
  isUsingKeys = true;
  if (!asks && (isAtPC || event.key !== "Escape")) return speaker.wake();
  event.preventDefault();
  event.stopPropagation();
  const controls = [...document.querySelectorAll("#guests button, footer select")];
  (isAtPC ? controls.find(control => control.offsetParent) : field).focus();
}, true);
addEventListener("contextmenu", event => isUsingKeys && event.preventDefault());

chooseMonitor(recall("monitor"));
mute(recall("muted") === "yes");
const linked = new URLSearchParams(location.search).get("guest");
call(Object.hasOwn(offer.guestGames, linked) ? linked : "");
