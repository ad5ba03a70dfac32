// A person's turn. The server holds the world, and sends only what a model would be told.
"use strict";

const $ = (id) => document.getElementById(id);
let turn = null;

function write(id, text) {
  $(id).textContent = text;
  $(id).hidden = !text;
}

async function send(plan) {
  const options = plan === undefined ? {} : { method: "POST", body: JSON.stringify({ plan, turn }) };
  try {
    const response = await fetch("turn", options);
    if (!response.ok) throw new Error((await response.json()).detail);
    show(await response.json());
    write("trouble", "");
  } catch (error) {
    write("trouble", `The move was not made (${error.message}). Is routeval walk --play still running?`);
  }
}

function show(scene) {
  turn = scene.turn;
  for (const id of ["status", "title", "task", "directions", "told", "here", "places", "briefing"]) write(id, scene[id]);
  $("going").hidden = scene.over;
  $("onward").hidden = !(scene.over && scene.more);
  $("look").hidden = !scene.must_look;
  $("picture").hidden = !scene.picture;
  if (scene.picture) $("picture").src = `data:image/png;base64,${scene.picture}`;
  const hadFocus = $("ways").contains(document.activeElement);
  $("ways").replaceChildren(...scene.ways.map(({ words, plan, barred }) =>
    Object.assign(document.createElement("button"), { textContent: words, className: barred ? "barred" : "", onclick: () => send(plan) })));
  if (hadFocus) $("ways").firstChild?.focus();
}

$("look").onclick = () => send("look");
$("arrive").onclick = () => send("arrive");
$("onward").onclick = () => send("");
document.forms[0].onsubmit = (event) => {
  event.preventDefault();
  if ($("plan").value.trim()) send($("plan").value.includes(":") ? $("plan").value : `ACTIONS: ${$("plan").value}`);
  $("plan").value = "";
};
send();
