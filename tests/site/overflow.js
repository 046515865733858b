// List what leaves its slide, its column or its box, in the open deck.
async () => {
  Reveal.configure({ transition: "none" });
  const faults = [];
  for (const [index, slide] of Reveal.getSlides().entries()) {
    Reveal.slide(index);
    await Promise.all([...slide.querySelectorAll("img")].map((image) => image.decode()));
    slide.offsetHeight; // a layout starts the loading of fonts
    await document.fonts.ready;
    const frame = document.querySelector(".slides").getBoundingClientRect();
    const worst = { right: 0, bottom: 0 };
    for (const one of slide.querySelectorAll(":not(aside, aside *, .katex-mathml, .katex-mathml *, svg, svg *)")) {
      const box = one.getBoundingClientRect();
      if (!box.width || !box.height) continue;
      const room = one.parentElement.closest(".column, div.sourceCode")?.getBoundingClientRect() ?? frame;
      const hidden = one.matches("pre, pre code") ? one.scrollWidth - one.clientWidth : 0;
      worst.right = Math.max(worst.right, (box.right - room.right) / Reveal.getScale(), hidden);
      worst.bottom = Math.max(worst.bottom, (box.bottom - frame.bottom) / Reveal.getScale());
    }
    for (const [side, pixels] of Object.entries(worst)) {
      const title = slide.querySelector("h1, h2").textContent;
      if (pixels > 2) faults.push(`${index + 1}, "${title}": ${Math.round(pixels)} px past the ${side}`);
    }
  }
  return faults;
}
