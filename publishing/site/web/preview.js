// Shows what a reference points at, beside the reference. book.js loads this
// when the reader first points at one, and then tells it of each.
const fr = document.documentElement.lang === "fr";
const words = fr
  ? { follow: "Aller à ce passage", close: "Fermer", loading: "Chargement…" }
  : { follow: "Go to this passage", close: "Close", loading: "Loading…" };
const GRACE = 300; // milliseconds, for the pointer to reach the box or to pass by
const GAP = 8; // pixels

const box = document.createElement("div");
box.id = "preview";
box.hidden = true;
box.tabIndex = -1;
box.setAttribute("role", "dialog");
box.innerHTML = `<div class="preview-content" tabindex="0"></div>
  <div class="preview-bar"><a>${words.follow}</a><button type="button">${words.close}</button></div>`;
const [content, bar] = box.children;
document.querySelector("main").append(box); // where the text's styles reach it

let link; // the reference that is shown
let timer;
let isReturning = false; // the focus is going back to a dismissed reference

// Ask once for each file, unless that fails.
const asked = new Map();
function once(address, load) {
  if (!asked.has(address)) {
    asked.set(address, load().catch((error) => {
      asked.delete(address);
      throw error;
    }));
  }
  return asked.get(address);
}

function style(name) {
  const href = new URL(name, import.meta.url).href;
  return once(href, () => new Promise((resolve, reject) => {
    if ([...document.styleSheets].some((sheet) => sheet.href === href)) return resolve();
    const sheet = Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload: resolve });
    sheet.onerror = () => {
      sheet.remove();
      reject(new Error(`${href} did not load`));
    };
    document.head.append(sheet);
  }));
}

// Even this page is read afresh: its scripts have turned figures into players.
function page(address) {
  return once(address, async () => {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`${address} answered ${response.status}`);
    return new DOMParser().parseFromString(await response.text(), "text/html");
  });
}

// Copy a reference's target, less what only works on its own page.
async function excerpt({ origin, pathname, hash }) {
  const address = origin + pathname;
  const copy = (await page(address)).getElementById(hash.slice(1)).cloneNode(true);
  const all = (selector) => [copy, ...copy.querySelectorAll("*")].filter((one) => one.matches(selector));
  for (const pane of all(".tab-pane")) {
    const name = document.createElement("strong");
    name.textContent = copy.querySelector(`[aria-controls="${pane.id}"]`).textContent;
    pane.replaceWith(name, ...pane.childNodes);
  }
  for (const one of all(".playground, .nav-tabs, button")) one.remove();
  for (const name of ["href", "src"]) {
    for (const one of all(`[${name}]`)) one.setAttribute(name, new URL(one.getAttribute(name), address));
  }
  for (const name of ["id", "role", "aria-describedby", "aria-labelledby"]) {
    for (const one of all(`[${name}]`)) one.removeAttribute(name);
  }
  if (all(".katex").length) await style("katex/katex.min.css");
  return document.adoptNode(copy);
}

// Go under the reference, or above if only that has room; never over it.
function place() {
  if (box.hidden) return;
  const { top, bottom, left } = link.getBoundingClientRect();
  const above = top - 2 * GAP;
  const below = innerHeight - bottom - 2 * GAP;
  const scrolled = content.scrollTop;
  box.style.maxHeight = "";
  const isBelow = box.offsetHeight <= below || below >= above;
  box.style.maxHeight = `${isBelow ? below : above}px`;
  box.style.top = `${isBelow ? bottom + GAP : top - GAP - box.offsetHeight}px`;
  const furthest = document.documentElement.clientWidth - box.offsetWidth - GAP;
  box.style.left = `${Math.max(GAP, Math.min(left, furthest))}px`;
  content.scrollTop = scrolled;
}

function close() {
  clearTimeout(timer);
  if (box.contains(document.activeElement)) {
    isReturning = true;
    link.focus({ preventScroll: true });
    setTimeout(() => { isReturning = false; });
  }
  link?.removeAttribute("aria-details");
  link = undefined;
  box.hidden = true;
}

async function open(reference, isTap) {
  close();
  link = reference;
  try {
    const [styled, copied] = [style("preview.css"), excerpt(reference)];
    copied.catch(() => {}); // until it is awaited
    await styled;
    if (link !== reference) return;
    content.replaceChildren(words.loading);
    bar.firstChild.href = link.href;
    box.setAttribute("aria-label", (link.closest(".citation") ?? link).textContent);
    box.setAttribute("aria-busy", true);
    link.setAttribute("aria-details", box.id);
    box.hidden = false;
    place();
    if (isTap) box.focus({ preventScroll: true }); // so a screen reader reads it
    const copy = await copied;
    if (link !== reference) return;
    content.replaceChildren(copy);
    box.removeAttribute("aria-busy");
    place();
  } catch {
    if (link !== reference) return;
    close();
    if (isTap) location.assign(reference.href);
  }
}

function soon(action) {
  clearTimeout(timer);
  timer = setTimeout(action, GRACE);
}

const isWanted = (one) => one.matches(":hover, :focus-visible");

// `type` is that of the event: a "click" is a tap, and a second tap follows.
export function show(reference, type) {
  if (type === "click") {
    if (link !== reference) return open(reference, true);
    close();
    return location.assign(reference.href);
  }
  if (link === reference) clearTimeout(timer);
  else if (!isReturning) soon(() => (isWanted(reference) ? open(reference) : leave()));
}

// The box stays while the pointer or the focus is on it or on its reference.
function leave() {
  if (link && !isWanted(link) && !box.matches(":hover, :focus-within")) close();
}

for (const type of ["pointerout", "focusout"]) {
  addEventListener(type, ({ target }) => {
    if (link?.contains(target) || box.contains(target)) soon(leave);
  });
}
addEventListener("pointerdown", ({ target }) => {
  if (!link?.contains(target) && !box.contains(target)) close();
});
addEventListener("click", ({ target, defaultPrevented }) => {
  if (!defaultPrevented && target.closest("a, button")) close();
});
addEventListener("keydown", (event) => {
  const isInside = box.contains(event.target);
  if (event.key === "Escape") close();
  // The box is at the end of the text: Tab goes on from its reference.
  else if (event.key === "Tab" && isInside) {
    if (event.shiftKey ? [box, content].includes(event.target) : event.target === bar.lastChild) close();
  } else if (event.key === "ArrowDown" && event.target === link && !box.hidden) {
    event.preventDefault();
    content.focus({ preventScroll: true });
  }
});
for (const type of ["scroll", "resize"]) {
  addEventListener(type, () => {
    const { top, bottom } = link?.getBoundingClientRect() ?? {};
    if (bottom < 0 || top > innerHeight) close();
    else place();
  });
}
// A figure or a font arrives after the text, and changes the box's size.
box.addEventListener("load", place, { capture: true });
document.fonts.addEventListener("loadingdone", place);
