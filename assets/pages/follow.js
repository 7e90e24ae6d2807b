// Keeps the page up to date, and sends its taps. The server draws everything, and keeps any open dialog.
"use strict";

/** A second tap on the same spot within this time is a double tap, though the buttons may have changed under it. */
const SETTLE_MS = 250;
const trouble = /** @type {HTMLElement} */ (document.getElementById("trouble"));
const title = document.title;
/** @type {EventSource | undefined} */
let updates;
/** @type {AudioContext | undefined} */
let sound;
let lastTap = { at: 0, x: -99, y: -99 };

/** @param {string} words What is wrong; nothing hides it. */
function warn(words) {
  trouble.textContent = words;
  trouble.hidden = !words;
}

/**
 * Makes an element's children like another's, and touches nothing that is the same already.
 * So scroll positions, open folds and half-typed text all stay.
 * @param {Node} shown
 * @param {Node} wanted
 */
function patch(shown, wanted) {
  const olds = [...shown.childNodes];
  const news = [...wanted.childNodes];
  news.forEach((next, place) => {
    const old = olds[place];
    if (!old) {
      shown.appendChild(next);
    } else if (old instanceof Element && next instanceof Element && isSameThing(old, next)) {
      for (const { name } of [...old.attributes]) if (name !== "open" && !next.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of next.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
      if (!old.hasAttribute("data-kept")) patch(old, next);
    } else if (!old.isEqualNode(next)) {
      old.replaceWith(next);
    }
  });
  olds.slice(news.length).forEach((old) => old.remove());
}

/**
 * @param {Element} one
 * @param {Element} other
 */
function isSameThing(one, other) {
  return one.tagName === other.tagName && one.getAttribute("data-name") === other.getAttribute("data-name");
}

function hasTheGo() {
  return document.querySelector(".dock.go") !== null;
}

/** Calls a player who is looking at the table. */
function announceGo() {
  const flash = [{ offset: 0.5, background: "#fcd34d", color: "#22201c" }];
  document.querySelector(".dock h2")?.animate(flash, { duration: 700, iterations: 2 });
  if (!sound) return;
  navigator.vibrate?.([150, 80, 150]);
  const tone = new OscillatorNode(sound, { frequency: 660 });
  tone.connect(new GainNode(sound, { gain: 0.15 })).connect(sound.destination);
  tone.start();
  tone.stop(sound.currentTime + 0.18);
}

/** @param {Record<string, string>} parts The HTML of each part that has changed, by its element's id. */
function show(parts) {
  const hadTheGo = hasTheGo();
  for (const [id, html] of Object.entries(parts)) {
    const wanted = document.createElement("template");
    wanted.innerHTML = html;
    const shown = document.getElementById(id);
    if (shown) patch(shown, wanted.content);
  }
  document.title = hasTheGo() ? `Your go: ${title}` : title;
  if (hasTheGo() && !hadTheGo) announceGo();
}

function connect() {
  updates?.close();
  const source = new EventSource("?events");
  updates = source;
  source.onmessage = (event) => {
    warn("");
    show(JSON.parse(event.data));
  };
  source.onerror = () => {
    // It gives up only when the server has answered, and so has turned this link away.
    if (source.readyState === EventSource.CLOSED) void checkLink();
    warn("Out of touch with the laptop. Trying again…");
  };
}

async function checkLink() {
  const reply = await fetch("", { method: "HEAD" }).catch(() => undefined);
  if (reply?.status === 404) location.reload();
  else setTimeout(connect, 1000);
}

/**
 * @param {string} token
 * @param {string} text
 */
async function tap(token, text) {
  sound ??= new AudioContext();
  const reply = await fetch("", { method: "POST", body: new URLSearchParams({ token, text }) }).catch(() => undefined);
  if (!reply) warn("That tap may not have arrived. Trying to reach the laptop…");
  else if (reply.status === 429) warn(await reply.text());
}

/**
 * Tells of the place nearest to a tap on the map, and chooses it if a dialog offers it.
 * @param {MouseEvent} event
 */
function tapMap(event) {
  const places = [...document.querySelectorAll("[data-place]")].map((place) => {
    const { x, y, width, height } = place.getBoundingClientRect();
    return { place, distance: Math.hypot(x + width / 2 - event.clientX, y + height / 2 - event.clientY) };
  });
  const { place } = places.reduce((one, other) => (other.distance < one.distance ? other : one));
  const caption = document.getElementById("place");
  if (caption) caption.textContent = place.querySelector("title")?.textContent ?? "";
  const id = CSS.escape(place.getAttribute("data-place") ?? "");
  const token = document.querySelector(`.options button[data-value="${id}"]`)?.getAttribute("data-token");
  if (token) void tap(token, "");
}

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element)) return;
  if (event.target.closest(".map .scrolls")) return tapMap(event);
  const token = event.target.closest("button[data-token]")?.getAttribute("data-token");
  const { timeStamp: at, clientX: x, clientY: y } = event;
  const isBounce = at - lastTap.at < SETTLE_MS && Math.hypot(x - lastTap.x, y - lastTap.y) < 20;
  if (!token || (isBounce && event.isTrusted)) return;
  lastTap = { at, x, y };
  void tap(token, "");
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!(event.target instanceof HTMLFormElement)) return;
  void tap(event.target.dataset.token ?? "", String(new FormData(event.target).get("text")));
  event.target.reset();
});

// A phone that has slept may hold a connection that is long dead.
document.addEventListener("visibilitychange", () => document.hidden || connect());
connect();
