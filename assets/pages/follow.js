// Keeps the page up to date. Each request names the edition on show, and the server answers when there is another.
"use strict";

const live = document.getElementById("live");
const trouble = document.getElementById("trouble");
// The server answers within ten seconds even when nothing has changed.
const PATIENCE = 15000;
const RETRY = 1000;

let current = null;

function complain(words) {
  trouble.textContent = words;
  trouble.hidden = !words;
}

async function ask(request, edition) {
  const reply = await fetch(`${location.pathname}?after=${edition}`, { signal: request.signal, cache: "no-store" });
  if (reply.status === 404) {
    complain("This link has run out. Scan the new code on the laptop.");
    return false;
  }
  if (reply.status === 200) {
    const page = await reply.text();
    const fresh = reply.headers.get("Edition");
    if (fresh !== live.dataset.edition) {
      live.innerHTML = page;
      live.dataset.edition = fresh;
    }
  }
  complain("");
  return reply.ok;
}

// After a sleep or a failure it names no edition, and so is answered at once.
async function follow(edition) {
  current?.abort();
  current = null;
  if (document.hidden) return;
  const request = (current = new AbortController());
  const timer = setTimeout(() => request.abort(), PATIENCE);
  const answered = await ask(request, edition).catch(() => {
    if (current === request) complain("No word from the laptop. Trying again…");
    return false;
  });
  clearTimeout(timer);
  if (!answered) await new Promise((resume) => setTimeout(resume, RETRY));
  if (current === request) follow(answered ? live.dataset.edition : "");
}

document.addEventListener("visibilitychange", () => follow(""));
window.addEventListener("online", () => follow(""));
window.addEventListener("pageshow", () => follow(""));
