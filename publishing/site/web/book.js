// An old address leads on to where its subject now is.
(() => {
  const follow = () => {
    const link = document.getElementById(location.hash.slice(1))?.querySelector(":scope.moved > a");
    if (link) location.replace(link.href);
  };
  follow();
  addEventListener("hashchange", follow);
})();

// The language link keeps the section that the reader is in.
(() => {
  const link = document.getElementById("lang-switch");
  const page = link.href;
  const top = (element) => element.getBoundingClientRect().top;
  const section = () => {
    // The address counts while its target starts in sight: not its last lines.
    const isAtEnd = scrollY + innerHeight > document.documentElement.scrollHeight - 2;
    const starts = (one) => top(one) > 0 && top(one) < innerHeight / (isAtEnd ? 1 : 2);
    const target = document.getElementById(location.hash.slice(1));
    if (target && starts(target)) return location.hash;
    const sections = [...document.querySelectorAll("main section[id]")].filter((one) => one.offsetHeight);
    const found = sections.find((one) => top(one) > 0 && top(one) < innerHeight / 2)
      ?? sections.findLast((one) => top(one) <= 0);
    return scrollY > 0 && found ? `#${found.id}` : "";
  };
  const update = () => { link.href = page + section(); };
  for (const type of ["pointerdown", "focus", "click"]) link.addEventListener(type, update);
  for (const type of ["load", "hashchange"]) addEventListener(type, update);
})();

// A reference shows its target in place. That script is loaded on first use.
(() => {
  const script = new URL("preview.js", document.currentScript.src);
  let isTouch;
  addEventListener("pointerdown", (event) => { isTouch = event.pointerType !== "mouse"; });
  const show = (event) => {
    const link = event.target.closest?.("main a[href]:not(#preview a)");
    if (link?.origin !== location.origin || !/^#(eq|fig|tbl|thm|lem|cor|prp|def|exm|exr|ref)-/.test(link.hash)) return;
    const isClick = event.type === "click";
    if (isClick ? !(isTouch && event.detail) : event.pointerType === "touch") return;
    if (event.type === "focusin" && !link.matches(":focus-visible")) return;
    if (isClick) event.preventDefault();
    import(script).then((preview) => preview.show(link, event.type), () => isClick && location.assign(link.href));
  };
  for (const type of ["pointerover", "focusin", "click"]) document.addEventListener(type, show);
})();

// Whatever scrolls sideways shows it, and can be reached by keyboard. Its
// content can widen while the box does not, as when a font arrives.
(() => {
  const boxes = document.querySelectorAll("pre, pre > code, div.sourceCode, .math.display, .table-scroll, .cell-output-display");
  const fade = (box) => {
    box.classList.toggle("more-right", box.scrollLeft + box.clientWidth < box.scrollWidth - 2);
    box.classList.toggle("more-left", box.scrollLeft > 2);
  };
  const mark = () => {
    const scrolls = [...boxes].map((box) => box.scrollWidth > box.clientWidth && getComputedStyle(box).overflowX !== "visible");
    boxes.forEach((box, i) => {
      if (scrolls[i] && box.matches(".table-scroll")) box.classList.add("folded");
      if (scrolls[i]) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
    });
    boxes.forEach((box, i) => (scrolls[i] ? fade(box) : box.classList.remove("more-right", "more-left")));
  };
  const observer = new ResizeObserver(mark);
  for (const box of boxes) {
    for (const one of [box, ...box.children]) observer.observe(one);
    box.addEventListener("scroll", () => fade(box), { passive: true });
  }
  document.fonts.addEventListener("loadingdone", mark);
})();

// Quarto keeps the tab boxes in step on a click only, and forgets their ARIA state.
(() => {
  const tabs = document.querySelectorAll(".panel-tabset [role=tab]");
  const describe = () => {
    for (const tab of tabs) {
      const isActive = tab.classList.contains("active");
      tab.setAttribute("aria-selected", isActive);
      tab.tabIndex = isActive ? 0 : -1;
    }
  };
  const observer = new MutationObserver(describe);
  for (const tab of tabs) {
    bootstrap.Tab.getOrCreateInstance(tab); // or a restored tab ignores arrow keys
    observer.observe(tab, { attributeFilter: ["class"] });
    tab.addEventListener("shown.bs.tab", () => tab.click());
    // Boxes higher up change height too: hold this one still.
    tab.addEventListener("click", () => {
      const { top } = tab.getBoundingClientRect();
      requestAnimationFrame(() => scrollBy(0, tab.getBoundingClientRect().top - top));
    }, { capture: true });
  }
})();

// Search is loaded on first use. A hit opens on its passage, even a folded one.
(() => {
  const script = new URL("search.js", document.currentScript.src);
  const open = async (query) => (await import(script)).open(query);
  const button = document.getElementById("search-button");
  button.hidden = false;
  button.addEventListener("click", () => open());
  addEventListener("keydown", (event) => {
    // A dialog that has just closed keeps the focus until the next frame.
    const isTyping = event.target.matches("input, textarea") && !event.target.closest("#search");
    if (event.key === "k" && (event.ctrlKey || event.metaKey) && !isTyping) {
      event.preventDefault();
      open();
    }
  });
  const asked = new URLSearchParams(location.search);
  if (asked.has("q")) open(asked.get("q"));
  if (!asked.has("passage")) return;
  const section = document.getElementById(location.hash.slice(1)) ?? document.querySelector("main");
  const passage = section.querySelectorAll("p, li, dt, dd, tr, pre, figcaption")[asked.get("passage")];
  // Leave the lasting address in the bar, for those who copy it.
  history.replaceState(null, "", location.pathname + location.hash);
  if (!passage) return;
  passage.classList.add("found");
  passage.closest("details")?.setAttribute("open", "");
  addEventListener("pageshow", () => setTimeout(async () => {
    document.querySelector(`[aria-controls="${passage.closest(".tab-pane")?.id}"]`)?.click();
    await document.fonts.ready;
    await new Promise(requestAnimationFrame);
    passage.scrollIntoView({ block: passage.offsetHeight < innerHeight / 2 ? "center" : "start" });
  }), { once: true });
})();

addEventListener("load", () => {
  const label = document.documentElement.lang === "fr" ? "Lien vers ce passage" : "Link to this passage";
  for (const link of document.querySelectorAll(".anchorjs-link")) link.setAttribute("aria-label", label);
});

// Copying Python also takes what it needs to run: see publishing/site/copies.py.
(() => {
  let code;
  const lines = []; // [3, 2] stands for the page's fourth and fifth lines of code
  for (const box of document.querySelectorAll("[data-copy]")) {
    lines.push(...box.querySelector("code").textContent.split("\n"));
    const whole = JSON.parse(box.dataset.copy).flatMap((piece) => {
      if (Array.isArray(piece)) return lines.slice(piece[0], piece[0] + piece[1]);
      lines.push(piece);
      return piece;
    }).join("\n");
    box.querySelector(".code-copy-button").addEventListener("click", () => {
      code = whole;
      setTimeout(() => { code = undefined; });
    }, { capture: true });
  }
  // Quarto drops the focus once it has copied: give it back to the keyboard.
  addEventListener("click", ({ target, detail }) => {
    if (!detail) target.closest(".code-copy-button")?.focus();
  });
  document.addEventListener("copy", (event) => {
    if (code === undefined) return;
    event.clipboardData.setData("text/plain", `${code}\n`);
    event.preventDefault();
  });
})();
