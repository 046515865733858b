// Ranks the sections that publishing/site/search.py lists, for a query that may
// be two words, a section's number or a whole traceback.
import { lastError, recogniser, spelt } from "./messages.js";
import MiniSearch from "./minisearch.js";
import { terms, words } from "./words.js";

// The subject of the whole book, and the words that make a question of it, say little
// of which section is wanted, however rare they are.
const VAGUE = new Set(terms(`gradient derivative differentiate rule dérivée dériver règle
  about after become before between difference during example explain get idea inside into make mean need
  should there through use using versus vs want work
  après avant devient entre exemple expliquer faire faut idée pendant peut quand quoi sert travers utiliser vaut veut`));
const ENDING = /(?<=....)(?:ation|ing|ion|ed|ee|er|e)$/;
const NUMBER = /^(?:(\p{L}+)\.?\s+|§\s*)?([a-z]\.\d+|\d+(?:\.\d+)?|(?<=\s)[a-z])$/iu;
const NUMBERED = /^(?:(?:Appendix|Annexe) )?([A-Z](?= —)|[A-Z]\.[\d.]+|\d+(?:\.\d+)*) (?:— )?/;

const sum = (list, value) => list.reduce((total, one) => total + value(one), 0);
const pairs = (list) => list.slice(1).map((word, i) => `${list[i]} ${word}`);
const share = (part, whole) => part.filter((one) => whole.has(one)).length / (part.length || 1);
const remembered = (compute, known = new Map()) => (key) => known.get(key) ?? known.set(key, compute(key)).get(key);

function listSections(pages, leads) {
  return Object.entries(pages).flatMap(([address, page]) => page.sections.map((section) => {
    const url = section.id ? `${address}#${section.id}` : address;
    const heading = section.title || page.title;
    const own = leads.filter(({ to }) => to === url);
    // A section is named by its heading, by the glossary and, in English, by its anchor.
    const names = [heading.replace(NUMBERED, ""), ...own.flatMap(({ term }) => term?.split(/[(),]/) ?? [])];
    const anchor = section.id.split("-").slice(2).join(" ");
    const join = (code) => section.passages.filter(([, isCode]) => isCode === code).map((one) => one[2]).join(" ");
    return {
      ...section, url, heading, anchor,
      chapter: page.title,
      number: heading.match(NUMBERED)?.[1],
      // Only its chapter tells one "Exercises" from another.
      names: [...names, `${names[0]} ${section.title && page.title.replace(NUMBERED, "")}`].map(terms).filter((name) => name.length),
      topics: [...names[0].split(/[,:]| and | et /), section.id.startsWith("sec-rules-") ? anchor : ""].map(terms).filter((topic) => topic.length),
      aliases: section.keywords.map(terms).filter((alias) => alias.length),
      name: names.join(" "),
      also: section.keywords.join(" "),
      prose: join(false),
      code: [join(true), ...own.map(({ error }) => error ?? "")].join(" "),
      weight: /-(summary|exercises)$|glossary|changes/.test(url) ? 0.5 : 1,
    };
  }));
}

// Makes the function that gives, for a word of a query, its weight, the words of the
// book that it may stand for, and how much each section is about it, from 0 to 2.
async function reader(sections) {
  const index = new MiniSearch({
    idField: "url", fields: ["name", "also", "anchor", "chapter", "prose", "code"], tokenize: terms, processTerm: (term) => term,
  });
  await index.addAllAsync(sections, { chunkSize: 40 });
  const search = (term, options) => index.search(term, { tokenize: (one) => [one], ...options });
  const near = (term, options) => new Set(search(term, options).flatMap((hit) => hit.terms));

  const holders = remembered((term) => {
    const inText = search(term, { fields: ["prose", "code"], boost: { code: 0.4 } });
    const often = new Map(inText.map(({ id, score }) => [id, score / inText[0].score]));
    return new Map(search(term).map(({ id, match }) => {
      const place = Math.max(...match[term].map((field) => ({ name: 1, also: 0.8, anchor: 0.6, chapter: 0.4 })[field] ?? 0));
      return [id, place + (often.get(id) ?? 0)];
    }));
  });
  const rarity = (term, count = holders(term).size) => Math.log(1 + sections.length / (count || 1)) * (VAGUE.has(term) ? 0.3 : 1);

  const read = remembered((word) => {
    const isKnown = holders(word).size > 0;
    const forms = new Map(isKnown ? [[word, 1]] : []);
    const add = (found, trust) => found.forEach((term) => forms.set(term, Math.max(trust, forms.get(term) ?? 0)));
    if (word.length > 3) add(near(word.replace(ENDING, ""), { prefix: true }), isKnown ? 0.6 : 0.8);
    if (word.length > (isKnown ? 2 : 1) && word.length < 40 && !/\d/.test(word)) {
      // A typo can make another word of the book, so a known word has neighbours too.
      const swaps = [...word].map((letter, i) => word.slice(0, i) + (word[i + 1] ?? "") + letter + word.slice(i + 2));
      const typos = [...near(word, { fuzzy: 1 }), ...swaps.filter((swap) => holders(swap).size)];
      add(typos, isKnown ? (holders(word).size < 4 ? 0.7 : 0.25) : 0.9);
      if (!forms.size && word.length > 5) add(near(word, { fuzzy: 2 }), 0.7);
    }
    const about = new Map();
    for (const [term, trust] of forms) {
      for (const [url, much] of holders(term)) about.set(url, Math.max(trust * much, about.get(url) ?? 0));
    }
    const likeliest = [...forms.keys()].reduce((a, b) => (holders(b).size > holders(a).size ? b : a), word);
    return { forms, about, isVague: VAGUE.has(word), weight: forms.size ? rarity(isKnown ? word : likeliest) : 0 };
  });
  return { read, rarity };
}

// The passage of a section that holds most of the query, prose before code.
function bestPassage(passages, found, phrase) {
  const worth = ({ isCode, own, ownPairs }) => share(found, own) + share(phrase, ownPairs) - (isCode ? 0.1 : 0);
  return passages.reduce((best, one) => (worth(one) > best.worth ? { ...one, worth: worth(one) } : best), { worth: 0, text: passages[0]?.text ?? "" });
}

// Makes the function from a query to { hits, caveat }. The caveat is "unindexed" for
// an error that the book has no cure for, and "partial" if the first hit lacks words.
export async function finder(pages) {
  const leads = Object.values(pages).flatMap((page) => page.leads);
  const sections = listSections(pages, leads);
  const byUrl = new Map(sections.map((section) => [section.url, section]));
  const { read, rarity } = await reader(sections);
  const errors = leads.filter(({ error, to }) => error && byUrl.has(to)).map((lead) => ({ ...lead, is: recogniser(lead.error) }));
  const passages = remembered((section) => section.passages.map(([rank, isCode, text]) => (
    { rank, isCode, text, own: new Set(terms(text)), ownPairs: new Set(pairs(words(text))) })));
  const spellings = remembered((section) => section.passages.map(([, , text]) => spelt(text)));

  const cures = (message) => errors.filter(({ is }) => is(message))
    .map(({ error, text, to }) => ({ ...byUrl.get(to), text: `${error} — ${text}`, found: words(error), cures: error }));

  // The outputs that show this very error.
  function quotations(error) {
    const start = spelt(words(error).slice(0, 24).join(" "));
    if (words(error).length < 3) return [];
    return sections.flatMap((section) => {
      const [rank, , text] = section.passages[spellings(section).findIndex((one) => one.includes(start))] ?? [];
      return text ? [{ ...section, rank, text, found: words(error) }] : [];
    });
  }

  // "9.4", "chapter 9", "fig. 3.1": what bears that number, the kind asked for first.
  function numbered(query) {
    const [, kind = "", number] = query.trim().toUpperCase().match(NUMBER) ?? [];
    if (!number) return [];
    const isKind = (label) => label.toUpperCase().startsWith(kind.slice(0, 3));
    const parts = sections.filter((one) => one.number === number && ["section", "chapter", "appendix", "annexe"].some(isKind));
    const items = leads.filter(({ label }) => label?.endsWith(` ${number}`) && isKind(label));
    return [
      ...parts.map((section) => ({ ...section, text: section.passages[0]?.[2] ?? "", found: [] })),
      ...items.map(({ label, text, to }) => ({ url: to, heading: label, title: label, chapter: pages[to.split("#")[0]].title, text, found: [] })),
    ];
  }

  function ranked(query) {
    const all = [...new Set(terms(query))].slice(-40).map(read);
    const asked = all.filter(({ weight }) => weight);
    const total = sum(asked, ({ weight }) => weight);
    const phrase = pairs(words(query));
    // How nearly the query is this name, from 0 to 1: each must hold the other's rare words.
    const fit = (name) => {
      const trust = ({ forms }, term) => forms.get(term) ?? 0;
      const ofName = sum(name, (term) => rarity(term) * Math.max(...asked.map((word) => trust(word, term)))) / sum(name, rarity);
      return ofName && ofName * sum(asked, (word) => word.weight * Math.max(...name.map((term) => trust(word, term)))) / total;
    };
    const scored = sections.filter(({ url }) => asked.some(({ about }) => about.has(url))).map((section) => {
      const much = ({ about }) => about.get(section.url) ?? 0;
      const held = sum(asked, (word) => word.weight * Math.min(1, 2 * much(word))) / total;
      const named = Math.max(0, ...section.names.map(fit), ...section.topics.map((topic) => 0.8 * fit(topic)),
        ...section.aliases.map((alias) => 0.6 * fit(alias)));
      const score = sum(asked, (word) => word.weight * much(word)) * held * (section.weight + 3 * named ** 2);
      return { section, named, score, lacks: all.filter((word) => !word.isVague && !much(word)).length };
    });
    const best = (a, b) => b.score - a.score;
    // The package's reference repeats the chapters' titles: one hit from it is enough.
    const repeats = scored.sort(best).filter(({ section }) => section.id.startsWith("sec-api-")).slice(1);
    for (const hit of repeats) if (hit.named < 0.85) hit.score /= 3;
    return scored.sort(best).slice(0, 30).map(({ section, named, score, lacks }) => {
      const holds = (term) => section.names.flat().includes(term) || passages(section).some(({ own }) => own.has(term));
      const found = asked.flatMap(({ forms }) => [...forms].sort((a, b) => b[1] - a[1]).find(([term]) => holds(term))?.[0] ?? []);
      const { rank, text, worth } = bestPassage(passages(section), found, phrase);
      const quoted = phrase.length > 2 && (worth > 1.85 || named > 0.95) ? 3 : 1; // the query is written here
      // A section that is asked for by its name opens on its heading.
      return { ...section, rank: named > 0.6 ? undefined : rank, text, found, lacks, score: score * (1 + worth / 2) * quoted };
    }).sort(best);
  }

  return (query) => {
    const error = lastError(query);
    const cured = cures(spelt(error ?? query));
    if (error) return cured.length ? { hits: cured } : { hits: quotations(error), caveat: "unindexed" };
    const exact = [...cured, ...numbered(query)];
    const all = exact.length ? exact : ranked(query);
    return { hits: all.slice(0, 12), caveat: all[0]?.lacks ? "partial" : undefined };
  };
}
