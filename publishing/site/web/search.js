// The search dialog. book.js loads it, with the index, on first use.
import { lastError } from "./messages.js";
import { finder } from "./ranking.js";
import { excerpt } from "./words.js";

const tr = (fr, en) => (document.documentElement.lang === "fr" ? fr : en);
const edition = new URL("..", import.meta.url);
const title = tr("Rechercher dans le livre", "Search the book");

const dialog = document.body.appendChild(document.createElement("dialog"));
dialog.id = "search";
dialog.setAttribute("aria-label", title);
dialog.innerHTML = `
  <form role="search">
    <input type="search" aria-label="${title}" autocapitalize="off" autocomplete="off" spellcheck="false"
      placeholder="${tr("Des mots, ou un message d’erreur", "Words, or an error message")}">
    <button type="button">${tr("Fermer", "Close")}</button>
  </form>
  <p role="status"></p><ol></ol>`;
const [input, status, list] = ["input", "p", "ol"].map((name) => dialog.querySelector(name));

let loading;
const load = () => loading ??= fetch(new URL("search-index.json", edition)).then((reply) => reply.json()).then(finder);

const element = (name, ...children) => {
  const made = document.createElement(name);
  made.append(...children);
  return made;
};

function item(hit) {
  const marked = (whole, length) => excerpt(whole, hit.found, length).map(([text, isMatch]) => (isMatch ? element("mark", text) : text));
  const link = element("a", element("strong", ...marked(hit.heading)), element("small", hit.title && hit.chapter),
    element("span", ...marked(hit.text, hit.cures && Infinity)));
  const url = new URL(hit.url, edition);
  if (hit.rank !== undefined) url.searchParams.set("passage", hit.rank);
  link.href = url;
  return element("li", link);
}

function summary({ hits, caveat }) {
  if (caveat === "unindexed") {
    return tr("L’index des erreurs n’a pas d’entrée pour ce message. ", "The index of errors has no entry for this message. ") + (hits.length
      ? tr("Le livre le montre ici :", "The book shows it here:")
      : tr("Cherchez plutôt ce que vous tentiez de faire, en deux ou trois mots.", "Search instead for what you were trying to do, in two or three words."));
  }
  if (!hits.length) return tr("Aucun résultat. Essayez un autre mot.", "No result. Try another word.");
  if (caveat === "partial") return tr("Résultats approchés : le premier ne contient pas tous ces mots.", "Nearest results: the first does not hold all these words.");
  const s = hits.length > 1 ? "s" : "";
  return tr(`${hits.length} résultat${s}`, `${hits.length} result${s}`);
}

async function show() {
  if (!list.children.length) status.textContent = tr("Chargement de l’index…", "Loading the index…");
  try {
    const answer = (await load())(input.value);
    list.replaceChildren(...answer.hits.map(item));
    status.textContent = input.value.trim() && summary(answer);
  } catch {
    loading = undefined;
    status.textContent = tr(
      "L’index n’a pas pu être chargé. Vérifiez la connexion, puis réessayez.",
      "The index could not be loaded. Check your connection, then try again.",
    );
  }
}

input.addEventListener("input", show);
// The box has one line: of a pasted traceback, it keeps the error.
input.addEventListener("paste", (event) => {
  const error = lastError(event.clipboardData.getData("text"));
  if (!error) return;
  event.preventDefault();
  input.value = error;
  input.setSelectionRange(0, 0);
  show();
});
dialog.querySelector("form").addEventListener("submit", (event) => {
  event.preventDefault();
  show().then(() => list.querySelector("a")?.click());
});
dialog.addEventListener("click", ({ target }) => {
  if (target === dialog || target.closest("button, a")) dialog.close();
});
dialog.addEventListener("keydown", (event) => {
  if (event.key === "Escape") dialog.close(); // a search field would only empty itself
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [input, ...list.querySelectorAll("a")];
  stops[stops.indexOf(document.activeElement) + step]?.focus();
});

export function open(query) {
  if (!dialog.open) dialog.showModal();
  input.value = query ?? input.value;
  input.select();
  show();
}
