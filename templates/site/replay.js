// Shows a listing's recorded run as a debugger would.
"use strict";
{
  const root = document.querySelector(".debugger");
  const lines = [...root.querySelectorAll(".line")];
  const slider = root.querySelector("input");
  const output = root.querySelector("samp");
  const variables = root.querySelector(".variables");
  const events = [...root.querySelectorAll(".events li")].map((item) => ({
    line: Number(item.dataset.line),
    name: item.children[0].textContent,
    value: item.children[1].textContent,
  }));
  // Each variable is set once, and the last event is what was printed.
  const rows = events.slice(0, -1).map(({ name, value }) => {
    const row = byhand.element("div");
    row.append(byhand.element("dt", { textContent: name }), byhand.element("dd", { textContent: value }));
    return row;
  });
  variables.querySelector("dl").append(...rows);

  // scrollIntoView would move the whole page too.
  function centre(element, pane) {
    pane.scrollTop = element.offsetTop - (pane.clientHeight - element.offsetHeight) / 2;
  }

  function show(position) {
    const now = Math.min(Math.max(position, 0), events.length - 1);
    const { line, name, value } = events[now];
    const done = now === events.length - 1;
    slider.value = now;
    slider.setAttribute("aria-valuetext", `Line ${line}: ${name} is ${value}`);
    lines.forEach((element, place) => element.classList.toggle("current", place + 1 === line));
    rows.forEach((row, place) => {
      row.hidden = place > now;
      row.classList.toggle("changed", place === now);
    });
    output.classList.toggle("pending", !done);
    root.querySelector(".position").textContent = `${now + 1} of ${events.length}`;
    byhand.dim(root.querySelector('[data-action="back"]'), now === 0);
    byhand.dim(root.querySelector('[data-action="next"]'), done);
    centre(lines[line - 1], root.querySelector(".numbered"));
    if (rows[now]) centre(rows[now], variables);
  }

  const move = (by) => show(slider.valueAsNumber + by);
  slider.addEventListener("input", () => move(0));
  byhand.onActions(root, { back: () => move(-1), next: () => move(1) });
  byhand.onArrows(root, move);
  show(0);
}
