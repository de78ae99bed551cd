import { byId } from "./dom.js";

let key = "";

byId("key-form").addEventListener("submit", (event) => {
  event.preventDefault();
  key = byId("key").value;
  byId("key-form").hidden = true;
  byId("a").focus();
  document.dispatchEvent(new Event("key"));
});

/** Send a file, or anything else as JSON. A refusal is thrown with the server's message. */
export async function post(path, body, signal) {
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  if (key) headers.Authorization = `Bearer ${key}`;
  const request = { method: "POST", headers, body: isFile ? body : JSON.stringify(body), signal };
  const response = await fetch(path, request).catch(() => {
    throw new Error("The server can't be reached.");
  });
  if (response.ok) return response;
  if (response.status === 401) {
    byId("key-form").hidden = false;
    throw new Error(key ? "That key is wrong." : "Enter the API key at the top of the page.");
  }
  const answer = await response.json().catch(() => null);
  throw new Error(answer?.error?.message ?? `The server answered ${response.status}.`);
}

/** Gives a new signal each time, aborting the one before: a late answer never shows. */
export function latest() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
