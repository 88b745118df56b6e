// No control acts just after it has appeared, moved or changed its meaning: that click was meant for what was there before.
"use strict";

let settleMs = 800;
const settledAt = new WeakMap();
const controls = () => [...document.querySelectorAll("#frame form button, #frame button[form]")];
const isSettling = (control) => performance.now() < settledAt.get(control);

function lookOf(control) {
  const { x, y } = control.getBoundingClientRect();
  const values = [...control.form.querySelectorAll("[type=hidden]")].map((field) => field.value);
  return JSON.stringify([Math.round(x), Math.round(y), control.form.getAttribute("action"), values, control.textContent]);
}

// A request's buttons also show that they wait, and are closed to the keyboard too.
function showSettling() {
  for (const control of document.querySelectorAll(".asking button")) control.disabled = isSettling(control);
}

function unsettle(changed) {
  for (const control of changed) settledAt.set(control, performance.now() + settleMs);
  showSettling();
  if (changed.length) setTimeout(showSettling, settleMs + 10);
}

// steadily runs a redraw of the page.
function steadily(change) {
  const before = new Map(controls().map((control) => [control, lookOf(control)]));
  change();
  unsettle(controls().filter((control) => before.get(control) !== lookOf(control)));
}

// detail counts the pointer's clicks in a row, and is 0 for the keyboard.
addEventListener("click", (event) => {
  const control = event.target.closest("button");
  if (control?.form && (event.detail > 1 || (event.detail === 1 && isSettling(control)))) event.preventDefault();
}, true);

const unsettleRequests = () => unsettle([...document.querySelectorAll(".asking button")]);
document.addEventListener("visibilitychange", unsettleRequests);
unsettleRequests();
