// Turns each box that publishing/source/playgrounds.py left into an editor.
// What the reader types goes to worker.js and to localStorage, nowhere else.
(() => {
  const language = document.documentElement.lang;
  const tr = (fr, en) => (language === "fr" ? fr : en);
  const script = new URL("worker.js", document.currentScript.src);
  const PATIENCE = 10_000; // ms, before suggesting that the code never ends
  const DOUBLE_CLICK = 500; // ms
  let worker, interrupt;
  let failures = 0;

  // Storage can be full or forbidden: the editor then works without it.
  const stored = (action, ...args) => {
    try { return localStorage[action](...args); } catch { return null; }
  };

  for (const box of document.querySelectorAll(".playground")) {
    const { start, label, action, another, ...request } = JSON.parse(box.dataset.playground);
    const key = `${new URL("../..", script).pathname}playground/${request.name}`;
    const own = { start, key, request };
    let task = own; // or a generated problem: see another.js
    box.innerHTML = `
      <label><span></span><textarea spellcheck="false" autocapitalize="off" autocorrect="off" autocomplete="off"></textarea></label>
      <div class="playground-row">
        <button type="button" class="playground-run" aria-keyshortcuts="Control+Enter"></button>
        <button type="button" class="playground-reset">${tr("Recommencer", "Start again")}</button>
        <progress hidden aria-label="${tr("Téléchargement", "Download")}"></progress>
      </div>
      <div class="playground-result" role="status"></div>`;
    const [editor, run, reset, progress, result] = box.querySelectorAll("textarea, button, progress, [role=status]");
    box.querySelector("span").textContent = label;
    // Long lines wrap, and the editor grows, so that nothing is out of sight.
    const fit = () => {
      editor.rows = editor.value.split("\n").length + 1;
      const hidden = editor.scrollHeight - editor.clientHeight;
      if (hidden > 0) editor.rows += Math.ceil(hidden / parseFloat(getComputedStyle(editor).lineHeight)) + 1;
    };
    let timer, isBusy, sent, reply, clicked;

    const say = (text, verdict = "") => {
      result.textContent = text;
      result.dataset.verdict = verdict;
      reply = undefined;
    };
    const add = (parent, tag, text) => parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
    // A reply holds for the code that was sent. Once that is edited, it is stale.
    const report = (data) => {
      const isStale = editor.value !== sent;
      if (isStale && result.dataset.verdict === "stale") return;
      const notice = tr("Le code a changé\u00a0: relancez-le.", "The code has changed: run it again.");
      // The hint stays in sight while the reader acts on it. "Right" does not.
      const before = data.verdict === "right" ? "" : `\n${tr("Auparavant\u00a0:", "Before:")} ${data.text}`;
      say(isStale ? notice + before : data.text, isStale ? "stale" : data.verdict);
      reply = data;
      if (data.excerpt?.length) {
        const line = add(result, "pre", data.excerpt[0]);
        add(line, "mark", data.excerpt[1]);
        line.append(data.excerpt[2]);
      }
      if (data.printed) add(result, "pre", data.printed);
    };
    const later = (delay, text) => {
      clearTimeout(timer);
      timer = setTimeout(say, delay, text);
    };
    const stalled = () => later(3 * PATIENCE, tr("Le téléchargement n’avance plus. Appuyez sur Arrêter, puis réessayez.", "The download has stalled. Press Stop, then try again."));
    const rest = () => {
      clearTimeout(timer);
      [isBusy, progress.hidden, run.textContent] = [false, true, action];
    };
    const stop = () => {
      worker.terminate();
      worker = interrupt = undefined;
      rest();
      say(tr("Arrêté. Votre code est conservé.", "Stopped. Your code is kept."));
    };
    const fail = (failure, cause) => {
      stop();
      console.warn(cause);
      say(failure === "loading"
        ? tr("Python n’a pas pu être chargé. Vérifiez la connexion, puis réessayez.", "Python could not be loaded. Check your connection, then try again.")
        : tr("Python s’est arrêté. Corrigez le code, puis réessayez.", "Python crashed. Correct the code, then try again."), "error");
    };
    const hear = ({ data }) => {
      if ("progress" in data) {
        progress.value = data.progress;
        stalled();
      } else if (data.running) {
        progress.hidden = true;
        say(tr("Calcul…", "Running…"));
        later(PATIENCE, tr("Toujours en cours. Une boucle sans fin ? Appuyez sur Arrêter.", "Still running. An endless loop? Press Stop."));
      } else if (data.failure) {
        fail(data.failure, data.text);
      } else {
        interrupt = undefined;
        rest();
        if (data.problem) offer().then((take) => take?.(data.problem));
        else report(data);
      }
    };
    const send = (message = { ...task.request, source: editor.value }) => {
      interrupt?.(); // one Python serves every box
      worker ??= new Worker(script, { type: "module" });
      worker.onmessage = hear;
      worker.onerror = (event) => {
        event.preventDefault();
        fail("loading", event.message);
      };
      [interrupt, isBusy, progress.hidden, run.textContent] = [stop, true, false, tr("Arrêter", "Stop")];
      progress.removeAttribute("value");
      say(tr("Chargement de Python dans votre navigateur…", "Loading Python into your browser…"));
      stalled();
      sent = message.source;
      worker.postMessage({ ...message, language });
    };
    // Through the browser's own editing, so that Undo brings the text back.
    const type = (text) => document.execCommand("insertText", false, text);
    const show = (next) => {
      if (isBusy) stop();
      task = next;
      editor.value = stored("getItem", task.key) ?? task.start;
      say("");
      fit();
    };
    let offered;
    // A browser remembers that an import failed: each new try needs a new address.
    const offer = () => offered ??= import(new URL(`another.js#${failures}`, script))
      .then(({ attach }) => attach({ box, own, show, stored, tr }), () => {
        offered = undefined;
        failures += 1;
        say(tr("L’autre exercice n’a pas pu être chargé. Vérifiez la connexion, puis réessayez.", "The other problem could not be loaded. Check your connection, then try again."), "error");
      });

    if (another) {
      reset.insertAdjacentHTML("afterend", `<button type="button" class="playground-another">${tr("Un autre exercice", "Another problem")}</button>`);
      reset.nextSibling.addEventListener("click", () => isBusy || send({ ...request, module: another, after: task.request.name }));
      if (stored("getItem", `${key}/another`)) offer();
    }
    run.addEventListener("click", ({ detail, timeStamp }) => {
      // The button has just changed its meaning: a double click is one click.
      if (detail > 1 || (detail && isBusy && timeStamp - clicked < DOUBLE_CLICK)) return;
      clicked = timeStamp;
      if (isBusy) stop();
      else send();
    });
    reset.addEventListener("click", () => {
      editor.focus();
      editor.select();
      type(task.start);
      if (!isBusy) say("");
    });
    editor.addEventListener("input", () => {
      stored("setItem", task.key, editor.value);
      fit();
      if (reply) report(reply);
    });
    editor.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      if (event.ctrlKey || event.metaKey) return send();
      const line = editor.value.slice(0, editor.selectionStart).split("\n").at(-1);
      type(`\n${line.match(/^ */)[0]}${/:\s*$/.test(line) ? "    " : ""}`);
    });
    rest();
    box.hidden = false;
    show(own);
    addEventListener("resize", fit);
    document.fonts.ready.then(fit);
  }
})();
