// Runs the reader's Python away from the page, so that a loop can be stopped.
// It answers {module, name, source, language} with {progress}, then {running},
// then {verdict, text, …}: see adbook/playground.py. Given `after` in place of
// `source`, it ends with {problem}: see adbook/problems/drills.py.
const folder = new URL("../../python/", import.meta.url);
const download = fetch.bind(globalThis);
let received = 0;
let expected = 0;
let files, pyodide;
const unpacked = new Set();

// Pyodide fetches and compiles its own files. It reports no progress, and waits
// for ever after some failures, so both are reported for it.
let isLoading = false;
const fail = (error) => isLoading && postMessage({ failure: "loading", text: String(error) });
const watched = (action) => (...args) => action(...args).catch((error) => {
  fail(error);
  throw error;
});
WebAssembly.instantiateStreaming = watched(WebAssembly.instantiateStreaming);
addEventListener("unhandledrejection", (event) => {
  if (isLoading) event.preventDefault();
  fail(event.reason);
});
globalThis.fetch = watched(async (...request) => {
  const reply = await download(...request);
  if (!reply.ok) throw new Error(`${reply.status} for ${reply.url}`);
  reply.clone().body.pipeTo(new WritableStream({
    write({ length }) {
      received += length;
      if (received <= expected) postMessage({ progress: received / expected });
    },
  })).catch(fail);
  return reply;
});

async function prepare(needs) {
  files ??= await (await download(new URL("files.json", folder), { cache: "no-cache" })).json();
  const missing = needs.filter((name) => !unpacked.has(name));
  received = 0;
  expected = missing.reduce((sum, name) => sum + files[name].size, pyodide ? 0 : files.pyodide.size);
  const start = async () => pyodide ??= await (await import(new URL("pyodide.mjs", folder))).loadPyodide();
  const wheel = async (name) => (await fetch(new URL(files[name].url, folder))).arrayBuffer();
  const [, ...wheels] = await Promise.all([start(), ...missing.map(wheel)]);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of wheels) pyodide.unpackArchive(archive, "wheel", { extractDir });
  for (const name of missing) unpacked.add(name);
  expected = 0;
}

onmessage = async ({ data: { needs, module, name, source, after, language } }) => {
  isLoading = true;
  try {
    await prepare(needs);
  } catch (error) {
    return fail(error);
  }
  isLoading = false;
  postMessage({ running: true });
  try {
    postMessage(JSON.parse(after
      ? pyodide.pyimport(module).another(name, after)
      : pyodide.pyimport("adbook.playground").answer(module, name, source, language)));
  } catch (error) {
    postMessage({ failure: "running", text: String(error) });
  }
};
