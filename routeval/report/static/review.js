// The review page: the queue, the ruling on the answer in view, and the scoreboard under the rulings.
"use strict";

const QUEUE_AT_ONCE = 50;

const { entries } = data;
const models = new Map(data.models.map((model) => [model.name, model]));
const rulings = sessionRulings ? new ServedRulings() : new BrowserRulings(entries);
const queue = entries.filter((entry) => entry.doubts || entry.saved || rulings.of(entry));
const scoreButtons = [...document.querySelectorAll("[data-score]")];
const scoreOf = (button) => (button.dataset.score === "NR" ? null : Number(button.dataset.score));
let current = null;
let saving = false;

function net({ score, refusals }) {
  return (Number(score) || 0) - Math.min(refusals, data.maxPenalty);
}

function figure(value) {
  return String(Math.round(value * 10) / 10).replace("-", "−");
}

/** What the rulings since the report was drawn add to a model's total. */
function changeOf(model) {
  const gain = (entry) => net(rulings.of(entry) ?? entry.computed) - net(entry.saved ?? entry.computed);
  return queue.reduce((sum, entry) => sum + (entry.model === model.name ? gain(entry) * entry.weight : 0), 0);
}

function totalOf(model) {
  return Number((model.net + changeOf(model)).toFixed(6)); // so that thirds still tie
}

function showBoard() {
  const rows = data.models.map((model) => ({ model, total: totalOf(model) }));
  rows.sort((a, b) => b.model.ranked - a.model.ranked || b.total - a.total);
  byId("board").replaceChildren(...rows.map(({ model, total }) => {
    const rank = model.ranked ? rows.findIndex((row) => row.total === total) + 1 : "–";
    const change = Number(changeOf(model).toFixed(6));
    const cells = [figure(total), change ? `${change > 0 ? "▲ +" : "▼ "}${figure(change)}` : ""];
    return element("tr", "", element("td", "", rank), element("th", "", modelName(model)), ...cells.map((cell) => element("td", "", cell)));
  }));
}

function queueItem(entry) {
  const ruling = rulings.of(entry);
  const scores = element("span", "outcome", scoreChip(entry.computed.score), ...(ruling ? [" → ", scoreChip(ruling.score)] : []));
  const link = element("a", "", element("span", "", element("bdi", "", entry.model), element("small", "", data.trips[entry.trip].title)), scores);
  link.href = `#${new URLSearchParams({ answer: entry.id })}`;
  if (entry === current) link.setAttribute("aria-current", "true");
  return element("li", "", link);
}

function showQueue() {
  const first = Math.max(0, Math.min(queue.indexOf(current) - QUEUE_AT_ONCE / 2, queue.length - QUEUE_AT_ONCE));
  const hadFocus = byId("queue").contains(document.activeElement);
  byId("queue").replaceChildren(...queue.slice(first, first + QUEUE_AT_ONCE).map(queueItem));
  if (hadFocus) document.querySelector("[aria-current]")?.focus();
  const ruled = queue.filter((entry) => rulings.of(entry)).length;
  byId("progress").textContent = `${queue.filter(isWaiting).length} to review, ${ruled} ruled on`;
  byId("export").textContent = `Export ${plural(rulings.made.size, "ruling")}`;
  byId("export").disabled = !rulings.made.size;
}

function isWaiting(entry) {
  return entry.doubts && !rulings.of(entry);
}

function showCase() {
  const { computed, doubts = [] } = current;
  const ruling = rulings.of(current);
  byId("case-title").replaceChildren(modelName(models.get(current.model)), " · ", element("bdi", "", data.trips[current.trip].title));
  byId("case-id").textContent = current.id;
  const likelihood = current.doubt ? [` · about ${Math.round(current.doubt * 100)}% likely to be wrong`] : [];
  byId("case-standing").replaceChildren("Computed ", scoreChip(computed.score), ...(ruling ? [" ruled ", scoreChip(ruling.score)] : likelihood));
  byId("doubts").replaceChildren(...doubts.map(({ message, words }) =>
    element("li", "", ...(words ? [element("mark", "", words), " "] : []), message[0].toUpperCase() + message.slice(1))));
  byId("note").value = ruling && ruling.note !== DEFAULT_NOTE ? ruling.note : "";
  byId("refusals").value = (ruling ?? computed).refusals;
  byId("withdraw").hidden = !ruling;
  for (const button of scoreButtons) button.setAttribute("aria-pressed", scoreOf(button) === ruling?.score);
}

function open(entry) {
  if (entry && entry !== current) {
    const address = `${data.trips[entry.trip].files[entry.page]}?alone#${new URLSearchParams({ answer: entry.id })}`;
    byId("view").contentWindow.location.replace(new URL(address, location.href)); // so that Back skips the frame
  }
  current = entry;
  byId("case").hidden = !entry;
  byId("empty").hidden = Boolean(entry);
  if (entry && !queue.includes(entry)) queue.push(entry);
  if (entry) showCase();
  showQueue();
  showBoard();
}

function go(entry) {
  if (entry) remember(new URLSearchParams({ answer: entry.id }));
  open(entry ?? current);
}

function tell(words, isFailure = false) {
  byId("saved").replaceChildren(words);
  byId("saved").className = isFailure ? "failure" : "";
}

/** The queue moves on only once the ruling is safe. */
async function rule(ruling) {
  if (saving || !byId("ruling").reportValidity()) return;
  const entry = current;
  const model = models.get(entry.model);
  const before = totalOf(model);
  saving = true;
  tell("Saving…");
  try {
    await rulings.put(entry, ruling);
    const at = queue.indexOf(entry);
    const next = ruling && [...queue.slice(at), ...queue.slice(0, at)].find(isWaiting);
    const done = ruling ? `${entry.id} is ruled ${ruling.score ?? "no route"}` : `the ruling on ${entry.id} is withdrawn`;
    const moved = totalOf(model) === before ? "" : `, and ${model.name} goes from ${figure(before)} to ${figure(totalOf(model))}`;
    tell(`${rulings.keptWhere}: ${done}${moved}.${ruling && !next ? " Nothing is left to review." : ""}`);
    go(entry === current ? next : null);
  } catch (error) {
    tell(`Not saved: ${error.message}.`, true);
  }
  saving = false;
}

function ruleScore(score) {
  rule({ score, refusals: byId("refusals").valueAsNumber, note: byId("note").value.trim() || DEFAULT_NOTE });
}

const step = (by) => go(queue[queue.indexOf(current) + by]);
const KEYS = {
  ...Object.fromEntries([0, 1, 2, 3].map((score) => [score, () => ruleScore(score)])),
  x: () => ruleScore(null),
  u: () => rulings.of(current) && rule(null),
  n: () => byId("note").focus(),
  j: () => step(1),
  k: () => step(-1),
};

/** Returns whether the key was one of ours. A key held down must not rule on the whole queue. */
function press({ key, ctrlKey, metaKey, altKey, repeat }) {
  const action = current && !(ctrlKey || metaKey || altKey || repeat) && Object.hasOwn(KEYS, key?.toLowerCase());
  if (action) KEYS[key.toLowerCase()]();
  return action;
}

function followAddress() {
  const named = entries.find((entry) => entry.id === addressParts().get("answer"));
  if (!named && addressParts().has("answer")) tell("This report has no scored answer with that id.", true);
  open(named ?? queue.find(isWaiting) ?? queue[0] ?? null);
  if (current && !named) history.replaceState(null, "", `#${new URLSearchParams({ answer: current.id })}`);
  scrollTo(0, 0);
}

for (const button of scoreButtons) button.addEventListener("click", () => ruleScore(scoreOf(button)));
byId("withdraw").addEventListener("click", KEYS.u);
byId("next").addEventListener("click", KEYS.j);
byId("previous").addEventListener("click", KEYS.k);
byId("export").addEventListener("click", () => {
  Object.assign(element("a"), { href: URL.createObjectURL(rulings.overridesFile(entries)), download: "rulings.jsonl" }).click();
});
addEventListener("keydown", (event) => {
  if (!event.target.matches("input")) return press(event) && event.preventDefault();
  if (event.key !== "Enter" && event.key !== "Escape") return;
  event.preventDefault();
  if (event.key === "Enter" && rulings.of(current)) ruleScore(rulings.of(current).score); // only the note changes
  event.target.blur();
});
addEventListener("message", (event) => event.source === byId("view").contentWindow && press(event.data));
addEventListener("hashchange", followAddress);
byId("keeping").hidden = Boolean(sessionRulings);
followAddress();
