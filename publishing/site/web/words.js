// How search cuts a text into words, and shows those that it found.
const COMMON = new Set(`a an and are as at be by can do does for from how i in is it its my of on or s the this to
  what when which why with au aux c ce comment d dans de des du en est et il j je l la le les ma mes mon ou par pour
  pourquoi qu que quel quelle qui sa se ses son sur un une`.split(/\s+/));
const WORD = /\bc\+\+|[\p{L}\p{M}\p{N}]+/giu;
const NAME = /[a-z]+(?:_[a-z]+)+/gi;

// No case, accent, ligature or plural; and American spelling is British.
const fold = (word) => word.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "")
  .replace(/œ/g, "oe").replace(/(?<=..[iy])z(?=e|at|ing)/, "s").replace(/(?<=...)(?<!s)s$|(?<=[ae]u)x$/, "");
const common = new Set([...COMMON].map(fold));

export const words = (text) => (text.match(WORD) ?? []).map(fold);

// The words worth indexing. A name such as vmap_method is one too, beside its parts.
export const terms = (text) => [...words(text).filter((word) => !common.has(word)), ...(text.match(NAME) ?? []).map(fold)];

// Cuts a text around its densest match, as pieces [text, isMatch].
export function excerpt(text, found, length = 190) {
  const matches = [...text.matchAll(WORD)].filter(([word]) => found.includes(fold(word)));
  const near = ({ index }) => new Set(matches
    .filter((other) => other.index >= index && other.index < index + length - 60).map(([word]) => fold(word))).size;
  const first = matches.reduce((best, one) => (near(one) > near(best) ? one : best), matches[0])?.index ?? 0;
  const start = first < 50 || text.length <= length ? 0 : text.indexOf(" ", first - 50) % first + 1;
  const cut = text.indexOf(" ", start + length);
  const end = cut < 0 ? text.length : cut;
  const pieces = [[start ? "… " : "", false]];
  let at = start;
  for (const { 0: word, index } of matches.filter(({ index }) => index >= start && index < end)) {
    pieces.push([text.slice(at, index), false], [word, true]);
    at = index + word.length;
  }
  return [...pieces, [text.slice(at, end) + (cut < 0 ? "" : " …"), false]];
}
