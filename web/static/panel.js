// Live updates, and forms that post in place. Every page also works without this.
"use strict";

const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const byId = (id) => document.getElementById(id);

// chosen holds the fields that the artist has changed or sent. No redraw changes one until the hub has taken its form.
const chosen = new WeakSet();
addEventListener("input", ({ target }) => chosen.add(target));
addEventListener("submit", ({ target }) => target.querySelectorAll("input:not([type=hidden]), select, textarea").forEach((field) => chosen.add(field)));
addEventListener("reset", ({ target }) => [...target.elements].forEach((field) => chosen.delete(field)));

// morph makes a node look like a fresh one while keeping focus, scrolling and what the artist has chosen.
function morph(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (!chosen.has(node) || node.name !== fresh.name) return redraw(node, fresh);
  const { value, checked } = node;
  redraw(node, fresh);
  if (node.type === "checkbox" || node.type === "radio") node.checked = checked;
  else if (node.value !== value) node.value = value;
}

function redraw(node, fresh) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" || name === "aria-busy") continue; // These are the browser's, not the hub's.
    if (!fresh.hasAttribute(name)) node.removeAttribute(name);
    else if (node.getAttribute(name) !== fresh.getAttribute(name)) node.setAttribute(name, fresh.getAttribute(name));
  }
  // Children pair up by id, or else in order among those of their kind.
  const key = (child) => child.getAttribute?.("id") || child.nodeName;
  const spare = new Map();
  for (const child of [...node.childNodes].reverse()) {
    if (!spare.has(key(child))) spare.set(key(child), []);
    spare.get(key(child)).push(child);
  }
  const pairs = [...fresh.childNodes].map((child) => [spare.get(key(child))?.pop(), child]);
  for (const child of [...spare.values()].flat()) child.remove();
  let next = node.firstChild;
  for (const [old, child] of pairs) {
    if (old && old === next) next = next.nextSibling;
    else node.insertBefore(old ?? child, next);
    if (old) morph(old, child);
  }
}

let stream;

// A hidden tab lets its stream go, since browsers allow only six connections to one address.
function listen() {
  stream?.close();
  if (document.hidden || !byId("frame")) return;
  stream = new EventSource(location.pathname + location.search);
  stream.onmessage = (event) => {
    byId("offline").hidden = true;
    steadily(() => morph(byId("frame"), parse(JSON.parse(event.data)).getElementById("frame")));
  };
  stream.onerror = () => (byId("offline").hidden = false);
}

function raiseDialog() {
  const dialog = document.querySelector("#outcome dialog:not(.toast)");
  dialog?.removeAttribute("open");
  dialog?.showModal();
}

// post reports whether the hub took the form.
async function post(action, body) {
  const response = await fetch(action, { method: "POST", body });
  const page = parse(await response.text());
  if (!page.getElementById("frame")) return location.reload();
  if (response.url !== location.href.split("#")[0]) {
    history.pushState(null, "", response.url);
    addEventListener("popstate", () => location.reload(), { once: true });
    document.title = page.title;
    scrollTo(0, 0);
  }
  const failed = page.querySelector("#outcome .failed");
  steadily(() => morph(byId("frame"), page.getElementById("frame")));
  byId("outcome").replaceChildren(...page.getElementById("outcome").childNodes);
  raiseDialog();
  listen();
  return !failed;
}

addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (form.hasAttribute("aria-busy")) return;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  form.setAttribute("aria-busy", "true");
  const action = event.submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const body = new URLSearchParams(new FormData(form, event.submitter));
  // A message box empties at once, ready for the next message, and gets its text back if that was refused.
  const box = form.querySelector("[data-enter-sends]");
  const message = box?.value;
  if (box) box.value = "";
  const taken = await post(action, body).catch(() => void (byId("offline").hidden = false));
  form.removeAttribute("aria-busy");
  if (box && !taken) box.value = message + box.value;
  if (!box && taken) form.reset();
});

addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  await navigator.clipboard.writeText(target.previousElementSibling.textContent);
  target.textContent = "Copied";
  setTimeout(() => (target.textContent = "Copy"), 1500);
});

addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !event.target.matches("[data-enter-sends]")) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});

// A secret that was shown once must not stay in the page.
addEventListener("close", ({ target }) => target.open || target.remove(), true);
document.addEventListener("visibilitychange", listen);
addEventListener("beforeunload", () => stream && (stream.onerror = null));
raiseDialog();
listen();
