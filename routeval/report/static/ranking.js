// Switches the scoreboard between its two rankings. Each row holds its place and rank under both.
"use strict";

const choice = document.querySelector("#ranking .choice");
if (choice) {
  choice.hidden = false;
  choice.addEventListener("change", ({ target }) => {
    const body = document.querySelector("#ranking tbody");
    const rows = [...body.rows].map((row) => [row, ...row.getAttribute(`data-${target.value}`).split(" ")]);
    for (const [row, , rank] of rows.sort((a, b) => a[1] - b[1])) {
      row.cells[0].textContent = rank;
      body.append(row);
    }
  });
}
