// Lets the reader move a tangent and a cotangent. The Jacobian and every word
// come from the cell that called adbook.book.theory.adjoint.play.
for (const player of document.querySelectorAll(".adjoint")) {
  const { jacobian, tangent, cotangent, reach, labels, language, replaces } = JSON.parse(player.dataset.scene);
  const transpose = [0, 1].map((j) => jacobian.map((row) => row[j]));
  const inner = (u, v) => u[0] * v[0] + u[1] * v[1];
  const times = (matrix, v) => matrix.map((row) => inner(row, v));
  // Half a plane's width: room for the longest arrow, and for its name.
  const gain = Math.max(1, ...[...jacobian, ...transpose].map(([u, v]) => Math.abs(u) + Math.abs(v)));
  const half = 1.2 * gain * reach;

  const format = new Intl.NumberFormat(language, { maximumFractionDigits: 3 });
  const written = (x) => format.format(Math.round(x * 1e6) / 1e6 || 0).replace("-", "−");
  const pair = (v) => `(${v.map(written).join(labels.separator)})`;
  const symbol = (kind, name) => `<i class="adjoint-${kind === "dot" ? "dot" : "bar"}">${name}</i>`;
  const place = (element, [x, y]) => {
    element.style.left = `${50 + (50 * x) / half}%`;
    element.style.top = `${50 - (50 * y) / half}%`;
  };

  // On each side the reader holds one vector, and the other is computed.
  const sides = [
    { name: "x", held: "dot", vector: tangent },
    { name: "y", held: "bar", vector: cotangent },
  ];
  const slider = ({ name, held }, title, i) => `<label>
    <span aria-hidden="true">${symbol(held, name)}<sub>${i + 1}</sub></span>
    <input type="range" min="${-reach}" max="${reach}" step="0.1"
      aria-label="${title}, ${labels[held]}, ${labels.coordinate} ${i + 1}"></label>`;
  const panel = (side, k) => `<div class="adjoint-side" data-held="${side.held}">
    <b>${labels.sides[k]}</b>
    <div class="adjoint-plane" role="img">
      <svg viewBox="${-half} ${-half} ${2 * half} ${2 * half}" aria-hidden="true"></svg>
      ${symbol("dot", side.name)}${symbol("bar", side.name)}<span class="adjoint-handle"></span>
    </div>
    <div class="adjoint-numbers" aria-hidden="true"></div>
    ${[0, 1].map((i) => slider(side, labels.sides[k], i)).join("")}</div>`;
  player.innerHTML = `<p class="adjoint-hint">${labels.hint}</p>${sides.map(panel).join("")}
    <p class="visually-hidden" aria-live="polite" aria-atomic="true"></p>`;
  player.setAttribute("role", "group");
  player.setAttribute("aria-label", labels.title);
  player.querySelectorAll(".adjoint-side").forEach((element, k) => {
    sides[k].part = (selector) => element.querySelector(selector);
    sides[k].sliders = element.querySelectorAll("input");
  });

  const turn = ([x, y]) => `rotate(${(-Math.atan2(y, x) * 180) / Math.PI})`;
  const drawArrow = (style, v) => {
    const length = Math.hypot(...v);
    const head = Math.min(length, half / 10);
    return `<g class="${style}" transform="${turn(v)}"><path d="M0 0H${length - head}"/>
      <polygon points="${length},0 ${length - head},${head / 2.4} ${length - head},${-head / 2.4}"/></g>`;
  };

  const showSide = ({ name, vector, part, sliders }, dot, bar) => {
    const level = `<path class="adjoint-level" transform="${turn(bar)}" d="M0 ${-2 * half}V${2 * half}"/>`;
    part("svg").innerHTML = `<path class="adjoint-axes" d="M${-half} 0H${half}M0 ${-half}V${half}"/>
      <rect x="${-reach}" y="${-reach}" width="${2 * reach}" height="${2 * reach}"/>
      ${Math.hypot(...bar) > 1e-9 ? level : ""}${drawArrow("adjoint-bar", bar)}${drawArrow("adjoint-dot", dot)}`;
    for (const [kind, v] of Object.entries({ dot, bar })) {
      const angle = Math.atan2(v[1], v[0]);
      const gap = half * (v === vector ? 0.27 : 0.11);
      place(part(`.adjoint-plane > .adjoint-${kind}`), [v[0] + gap * Math.cos(angle), v[1] + gap * Math.sin(angle)]);
    }
    place(part(".adjoint-handle"), vector);
    sliders.forEach((input, i) => (input.value = vector[i]));
    const product = written(inner(bar, dot));
    part(".adjoint-numbers").innerHTML = `
      <span>${symbol("dot", name)} = ${pair(dot)}</span>
      <span>${symbol("bar", name)} = ${pair(bar)}</span>
      <strong>⟨${symbol("bar", name)}, ${symbol("dot", name)}⟩ = ${product}</strong>`;
    part(".adjoint-plane").setAttribute("aria-label", `${labels.dot} ${pair(dot)}, ${labels.bar} ${pair(bar)}`);
    return product;
  };

  const show = () => {
    const products = [
      showSide(sides[0], tangent, times(transpose, cotangent)),
      showSide(sides[1], times(jacobian, tangent), cotangent),
    ];
    player.querySelector("[aria-live]").textContent = products
      .map((product, k) => `${labels.sides[k]}, ${labels.product} ${product}.`)
      .join(" ");
  };

  for (const { vector, part, sliders } of sides) {
    // The sliders clamp and round a position, whatever moved it.
    const read = () => {
      sliders.forEach((input, i) => (vector[i] = input.valueAsNumber));
      show();
    };
    sliders.forEach((input) => input.addEventListener("input", read));
    const handle = part(".adjoint-handle");
    handle.addEventListener("pointerdown", (event) => {
      event.preventDefault();
      handle.setPointerCapture(event.pointerId);
    });
    handle.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
      if (!handle.hasPointerCapture(pointerId)) return;
      const { left, top, width, height } = part("svg").getBoundingClientRect();
      sliders[0].value = half * ((2 * (clientX - left)) / width - 1);
      sliders[1].value = half * (1 - (2 * (clientY - top)) / height);
      read();
    });
  }

  show();
  const still = document.querySelector(`#${replaces} img`);
  const cell = player.closest(".cell");
  still.classList.add("adjoint-still");
  still.before(player);
  cell?.remove();
}
