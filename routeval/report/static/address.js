// A trip page's state in its address: `model=` and `answer=` name the answers on show, `focus=` the chosen one, and
// `leg=` its leg. One answer named alone is also chosen.
"use strict";

const SHOWN_AT_FIRST = 12;

const underReview = new URLSearchParams(location.search).has("alone");

/** Many routes at once cannot be read, so each model's first sample goes before anyone's second. */
function shownAtFirst() {
  const routes = drawable.filter((answer) => !answer.baseline);
  const firsts = routes.filter((answer, index) => answer.model !== routes[index - 1]?.model);
  return [...new Set([...firsts, ...routes])].slice(0, SHOWN_AT_FIRST);
}

function nameOf(answer) {
  const alone = answers.filter((each) => each.model === answer.model).length === 1;
  return alone ? ["model", answer.model] : ["answer", answer.id];
}

function stateAsParts() {
  const shown = drawable.filter((answer) => answer.box.checked);
  const usual = shownAtFirst();
  const isUsual = shown.length === usual.length && shown.every((answer) => usual.includes(answer));
  const parts = new URLSearchParams(isUsual ? [] : shown.length ? shown.map(nameOf) : { show: "none" });
  const implied = !isUsual && shown.length === 1 ? shown[0] : null;
  if (chosen !== implied) parts.set("focus", chosen ? nameOf(chosen)[1] : "");
  if (chosenLeg !== null) parts.set("leg", chosenLeg + 1);
  return parts;
}

let lastState;

function noteState() {
  const state = String(stateAsParts());
  if (state !== lastState && !layout.matches(".alone")) remember(state);
  lastState = state;
}

function followAddress() {
  const link = addressParts();
  const isNamed = (each) => link.getAll("model").includes(each.model) || link.getAll("answer").includes(each.id);
  const named = layout.matches(".alone") && !underReview ? answers : answers.filter(isNamed);
  const [, page] = data.elsewhere.find(([model]) => model === link.get("model")) ?? [];
  if (page && !named.length) return location.replace(page + location.hash);
  const focused = answers.find((each) => nameOf(each)[1] === link.get("focus"));
  const wanted = focused ?? (named.length === 1 && !link.has("focus") ? named[0] : null);
  choose(null);
  showOnly(named.length || link.has("show") ? named : shownAtFirst());
  if (wanted) reveal(wanted);
  else named[0]?.card.scrollIntoView({ block: "nearest" });
  if (wanted && !wanted.far) stage?.frameAnswer(wanted, false);
  else stage?.frame(stage.view, false);
  if (wanted?.card.querySelectorAll("[data-leg]")[link.get("leg") - 1]) chooseLeg(link.get("leg") - 1);
  for (const answer of answers) answer.card.hidden = underReview && !named.includes(answer);
  if (underReview) scrollTo(0, 0);
  lastState = String(stateAsParts());
}

if (underReview) {
  layout.classList.add("alone", "under-review");
  // The editor's keys must work while the map has the focus.
  addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey, repeat }) =>
    parent.postMessage({ key, ctrlKey, metaKey, altKey, repeat }, "*"),
  );
}
followAddress();
addEventListener("hashchange", followAddress);
// After each thing that the reader does. Leaflet keeps its own events from bubbling, hence the capture and the wait.
for (const type of ["click", "change", "keydown"]) addEventListener(type, () => setTimeout(noteState), true);
