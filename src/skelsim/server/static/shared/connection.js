// Whether the server is there. `document` gets a "ready" event when it can be asked again.

const PROBE_EVERY_MS = 2000;
const PROBE_LIMIT_MS = 15000;
let awaited = false;

/** Wait, unless `signal` aborts first. */
export function pause(ms, signal) {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", done);
      resolve();
    };
    const timer = setTimeout(done, ms);
    signal?.addEventListener("abort", done);
  });
}

export async function isAlive() {
  const probe = new AbortController();
  const timer = setTimeout(() => probe.abort(), PROBE_LIMIT_MS);
  try {
    return (await fetch("health", { signal: probe.signal, cache: "no-store" })).ok;
  } catch {
    return false;
  } finally {
    clearTimeout(timer);
  }
}

/** Until `signal` aborts: call `onHung` if the server stops answering. A slow job is no fault. */
export async function watch(signal, onHung) {
  do await pause(PROBE_EVERY_MS, signal);
  while (!signal.aborted && (await isAlive()));
  if (!signal.aborted) onHung();
}

export async function awaitReturn() {
  if (awaited) return;
  awaited = true;
  do await pause(PROBE_EVERY_MS);
  while (!(await isAlive()));
  awaited = false;
  document.dispatchEvent(new Event("ready"));
}
