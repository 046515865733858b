// Reads {content, css}, two lists of paths, and rewrites each style sheet
// without the rules that no page or script can use.
const fs = require("fs");
const { PurgeCSS } = require("purgecss");

const { content, css } = JSON.parse(fs.readFileSync(0, "utf8"));
const raw = (path) => ({ raw: fs.readFileSync(path, "utf8"), extension: "html" });

// Quarto exports its whole theme as variables, which no rule reads.
const lean = (sheet) => sheet.css.replace(/--quarto-scss-export-[^;}]*;?/g, "");

new PurgeCSS()
  .purge({
    content: content.map(raw),
    css: css.map(raw),
    // Bootstrap makes these up as it runs.
    safelist: { greedy: [/tooltip/, /focus-visible/, /headroom/] },
    dynamicAttributes: ["aria-expanded", "aria-pressed", "aria-selected", "data-verdict", "open"],
  })
  .then((sheets) => sheets.forEach((sheet, i) => fs.writeFileSync(css[i], lean(sheet))));
