// A city's page: the filters, the places where faults gather, and the answers. The address holds all its state.
"use strict";

const TROUBLES_LISTED = 6;
const KINDS_NAMED = 2;
const HOTSPOTS = 30;
const ANSWERS_AT_ONCE = 30;

const form = byId("filters");
const answers = data.answers.map(([id, model, trip, page, score, reached, repaired, faults]) => ({
  id, page, score, reached, repaired, model: data.models[model], trip: data.trips[trip],
  faults: faults.map(([kind, road, spot]) => ({ kind: data.kinds[kind], road, spot })),
}));
const onlyBaselines = data.models.every((model) => model.baseline);
const city = new CityMap(routeMap, (spot) => go(toggled("junction", spot.key)), (trip) => go(changed("trip", trip.id)));

const TROUBLES = {
  junction: {
    list: byId("spots"),
    describe({ spot }) {
      const { at, names } = data.spots[spot];
      return { key: at.join(), at, name: names.length === 1 ? `On ${names[0]}` : names.join(" & ") || "Unnamed roads" };
    },
    of: (fault) => fault.spot,
  },
  street: {
    list: byId("roads"),
    describe: ({ road }) => ({ key: data.roads[road], name: data.roads[road] }),
    of: (fault) => fault.road,
  },
};

/** The address with one filter changed, or with null removed. Another filter lets go of the chosen trouble. */
function changed(name, value) {
  const parts = addressParts();
  for (const stale of [name, ...Object.keys(TROUBLES)]) parts.delete(stale);
  if (value !== null) parts.set(name, value);
  return parts;
}

function toggled(name, value) {
  return changed(name, addressParts().get(name) === value ? null : value);
}

function go(parts) {
  remember(parts);
  show();
}

function matching(parts) {
  const allows = (name, value) => !parts.has(name) || parts.get(name) === value;
  return answers.filter(
    ({ model, score, trip, faults }) =>
      (parts.has("model") ? parts.get("model") === model.name : onlyBaselines || !model.baseline) &&
      allows("score", String(score ?? "NR")) &&
      allows("trip", trip.id) &&
      (!parts.has("fault") || faults.some((fault) => allows("fault", fault.kind.key))),
  );
}

/** The junctions or streets of these answers' faults, those that trouble most answers first. */
function troubles(type, shown, parts) {
  const found = new Map();
  const [kind, { of, describe }] = [parts.get("fault"), TROUBLES[type]];
  for (const answer of shown) {
    for (const fault of answer.faults.filter((each) => kind === null || each.kind.key === kind)) {
      if (!found.has(of(fault))) found.set(of(fault), { ...describe(fault), answers: new Set(), faults: new Set() });
      found.get(of(fault)).answers.add(answer);
      found.get(of(fault)).faults.add(fault);
    }
  }
  const named = [...found.values()].filter((trouble) => trouble.name);
  for (const trouble of named) trouble.chosen = parts.get(type) === trouble.key;
  return named.sort((a, b) => b.answers.size - a.answers.size);
}

function kindWords(faults) {
  const kinds = [...Map.groupBy(faults, (fault) => fault.kind.words)].sort((a, b) => b[1].length - a[1].length);
  const words = kinds.map(([each]) => each);
  return words.length > KINDS_NAMED ? `${words[0]} and ${words.length - 1} more` : words.join(", ");
}

function answerItem(answer, faults) {
  const link = element("a", "", scoreChip(answer.score), element("span", "", modelName(answer.model),
    element("small", "", [answer.trip.title, kindWords(faults)].filter(Boolean).join(" · "))));
  link.href = `${answer.trip.files[answer.page]}#${new URLSearchParams({ answer: answer.id })}`;
  for (const type of ["mouseover", "focus"]) link.addEventListener(type, () => city.light(answer));
  for (const type of ["mouseout", "blur"]) link.addEventListener(type, () => city.light(null));
  return element("li", "", link);
}

function answerList(listed, isTold = () => true) {
  const [list, more] = [element("ul", "listed"), element("button", "plain-button")];
  const extend = () => {
    const items = listed.slice(list.children.length, list.children.length + ANSWERS_AT_ONCE)
      .map((answer) => answerItem(answer, answer.faults.filter(isTold)));
    list.append(...items);
    more.hidden = list.children.length === listed.length;
    more.textContent = `Show more (${listed.length - list.children.length} left)`;
    return items[0];
  };
  extend();
  more.addEventListener("click", () => extend().firstChild.focus());
  return element("div", "", list, more);
}

function troubleItem(type, trouble) {
  const models = new Set([...trouble.answers].map((answer) => answer.model));
  const about = element("small", "", `${plural(trouble.answers.size, "answer")} from ${plural(models.size, "model")} · ${kindWords(trouble.faults)}`);
  const button = element("button", "", element("span", "hotspot", trouble.answers.size), element("span", "", element("bdi", "", trouble.name), about));
  button.id = `${type}-${encodeURIComponent(trouble.key)}`;
  button.setAttribute("aria-expanded", trouble.chosen);
  button.addEventListener("click", () => go(toggled(type, trouble.key)));
  return element("li", "", button, trouble.chosen ? answerList([...trouble.answers], (fault) => trouble.faults.has(fault)) : "");
}

function show() {
  const parts = addressParts();
  const focused = document.activeElement.id;
  for (const select of form.elements) select.value = parts.has(select.name) ? `=${parts.get(select.name)}` : "";
  const shown = matching(parts);
  const found = {};
  for (const [type, { list }] of Object.entries(TROUBLES)) {
    found[type] = troubles(type, shown, parts);
    const listed = found[type].filter((trouble, index) => index < TROUBLES_LISTED || trouble.chosen);
    list.replaceChildren(...listed.map((trouble) => troubleItem(type, trouble)));
    list.previousElementSibling.hidden = !listed.length;
  }
  const trouble = Object.values(found).flat().find((each) => each.chosen);
  const trips = [...new Set(shown.map((answer) => answer.trip))];
  byId("untroubled").hidden = found.junction.length > 0 || !shown.length;
  byId("count").textContent = shown.length ? `${plural(shown.length, "answer")} to ${plural(trips.length, "trip")}.` : "No answer fits.";
  byId("clear").hidden = !String(parts);
  const worstFirst = shown.toSorted((a, b) => (a.score ?? Infinity) - (b.score ?? Infinity) || 0);
  byId("matching").replaceChildren(byId("matching").firstChild, answerList(worstFirst));

  city.light(null);
  const faulted = trouble && [...trouble.faults].map((fault) => data.spots[fault.spot].at);
  if (trouble) city.frameOn(faulted);
  else city.frame(parts.has("trip") && trips.length ? trips : data.trips);
  const spots = trouble ? troubles("junction", trouble.answers, parts).filter((spot) => faulted.includes(spot.at)) : found.junction;
  const marked = [...spots.filter((spot) => spot.chosen), ...spots.slice(0, HOTSPOTS)];
  city.show(trouble ? [...trouble.answers] : shown, parts.has("model") ? shown[0]?.model.colour : undefined, spots, marked);
  if (focused) byId(focused)?.focus({ preventScroll: true });
  document.querySelector("[aria-expanded=true]")?.parentElement.scrollIntoView({ block: "nearest" });
}

// Options begin with "=", so that a model with an empty name differs from no filter.
form.addEventListener("change", ({ target }) => go(changed(target.name, target.value ? target.value.slice(1) : null)));
byId("clear").addEventListener("click", () => {
  go("");
  form.elements[0].focus();
});
// Buttons, since a link to a section would drop the filters from the address.
for (const button of document.querySelectorAll(".jump")) {
  button.addEventListener("click", () => {
    byId(button.dataset.to).scrollIntoView();
    byId(button.dataset.to).focus({ preventScroll: true });
  });
}
addEventListener("hashchange", show);
show();
