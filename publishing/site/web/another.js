// Shows a generated problem in a drill's box. playground.js loads this once the
// reader has asked for one. Each problem's answer has its own key in storage.
export function attach({ box, own, show, stored, tr }) {
  const key = `${own.key}/another`;
  box.insertAdjacentHTML("afterbegin", `
    <div class="playground-problem" hidden>
      <div tabindex="-1">
        <p><strong></strong> <span></span></p><pre></pre>
        <details><summary>${tr("Solution de cet exercice", "Solution to this problem")}</summary><pre></pre></details>
      </div>
      <p><button type="button"></button></p>
    </div>`);
  const panel = box.firstElementChild;
  const [sheet, title, statement, code, details, solution, toggle] = panel.querySelectorAll("div, strong, span, pre, details, button");
  let state;

  const set = (problem, isShown) => {
    state = { problem, isShown };
    stored("setItem", key, JSON.stringify(state));
    const text = problem.texts[document.documentElement.lang];
    [title.textContent, statement.textContent, solution.textContent] = [text.title, text.statement, text.solution];
    [code.textContent, details.open, sheet.hidden, panel.hidden] = [problem.code, false, !isShown, false];
    toggle.textContent = isShown
      ? tr("Revenir à l’exercice du livre", "Back to the book’s problem")
      : tr("Reprendre l’autre exercice", "Resume the other problem");
    const request = { ...own.request, module: problem.module, name: problem.name };
    show(isShown ? { start: problem.start, key: `${key}/${problem.name}`, request } : own);
  };

  toggle.addEventListener("click", () => set(state.problem, !state.isShown));
  try {
    const { problem, isShown } = JSON.parse(stored("getItem", key));
    set(problem, isShown);
  } catch { /* nothing was saved: the book's problem stays */ }
  return (problem) => {
    set(problem, true);
    sheet.focus();
  };
}
