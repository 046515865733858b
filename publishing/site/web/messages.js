// Recognises an error message, alone or at the end of a traceback.
import { words } from "./words.js";

const HEADER = "Traceback (most recent call last)";

// Gives the last error of a pasted text, on one line; or nothing if it holds none.
// What precedes it is source code and earlier errors, which would mislead.
export function lastError(pasted) {
  const text = pasted.replace(/\x1b\[[\d;]*m/g, "").replace(/\s+/g, " ");
  const last = text.slice(Math.max(0, text.lastIndexOf(HEADER)));
  const named = (pattern) => [...last.matchAll(pattern)].at(-1)?.index;
  const start = named(/\b(?:_?[A-Z]\w*)?(?:Error|Exception):/g) ?? named(/\b[A-Z]\w*Warning:/g);
  if (start === undefined && !last.startsWith(HEADER)) return undefined;
  return last.slice(start).replace(/-{20} For simplicity, JAX.*/, "").trim();
}

// A text as words between spaces, with every number alike.
export const spelt = (text) => ` ${words(text).join(" ").replace(/\b\d+\b/g, "0")} `;

// Makes the test of whether a query is an indexed error. Two errors can differ by
// one word, so every word must be there, in order, except numbers, a 'name' and "…".
export function recogniser(excerpt) {
  const pieces = excerpt.split(/…|(?<!\w)'\w+'/).map((piece) => spelt(piece).trim());
  const whole = new RegExp(` ${pieces.join(" (?:\\S+ ){0,12}")} `);
  const own = spelt(excerpt);
  return (query) => whole.test(query) || (query.trim().split(" ").length > 3 && own.includes(query));
}
