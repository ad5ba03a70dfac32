// What every page needs. These files are classic scripts because browsers refuse modules on a page opened from disk.
"use strict";

const WIDE = matchMedia("(min-width: 52.01rem)");
const CALM = matchMedia("(prefers-reduced-motion: reduce)");

const data = JSON.parse(document.getElementById("page-data").textContent);
const byId = (id) => document.getElementById(id);

/** Users' text reaches the page only through here, as text nodes. Leaflet would read a plain string as HTML. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** A score of null is no route. */
function scoreChip(score) {
  return element("span", `score s${score ?? "n"}`, score ?? "NR");
}

function modelName({ name, colour }) {
  const swatch = element("i", "swatch");
  swatch.style.setProperty("--colour", colour);
  return element("span", "model", swatch, element("bdi", "", name || "(no name)"));
}

function addressParts() {
  return new URLSearchParams(location.hash.slice(1));
}

/** Puts the page's state in its address, as a step that Back undoes. */
function remember(parts) {
  const hash = String(parts) && `#${parts}`;
  if (hash !== location.hash) history.pushState(null, "", location.pathname + location.search + hash);
}

document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".copy")) return;
  const code = target.previousElementSibling;
  getSelection().selectAllChildren(code); // so that it can be copied by hand where the clipboard is refused
  const copied = await navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
  target.textContent = copied ? "Copied" : "Selected";
  target.addEventListener("blur", () => (target.textContent = "Copy"), { once: true });
});
for (const legend of document.querySelectorAll(".legend")) legend.open = WIDE.matches;
