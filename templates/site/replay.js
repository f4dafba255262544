// Shows a listing's recorded run as a debugger would.
"use strict";
{
  const root = document.querySelector(".debugger");
  const lines = [...root.querySelectorAll(".line")];
  const slider = root.querySelector("input");
  const over = root.querySelector('[data-action="over"]');
  const output = root.querySelector("samp");
  const variables = root.querySelector(".variables");
  const events = [...root.querySelectorAll(".events li")].map((item) => ({
    line: Number(item.dataset.line),
    loop: Number(item.dataset.loop),
    name: item.children[0].textContent,
    value: item.children[1].textContent,
  }));
  const list = variables.querySelector("dl");

  // What each variable holds after an event. Setting one whole replaces its entries, such as v[1, 'A'].
  function stateAfter(now) {
    const state = new Map();
    for (const { name, value } of events.slice(0, Math.min(now + 1, events.length - 1))) {
      for (const other of state.keys()) if (other.startsWith(`${name}[`)) state.delete(other);
      if (name !== "…") state.set(name, value);
    }
    return state;
  }

  function row([name, value]) {
    const element = byhand.element("div");
    element.append(byhand.element("dt", { textContent: name }), byhand.element("dd", { textContent: value }));
    return element;
  }

  // The last event of the loop that is running, or that comes next.
  function endOfLoop(now) {
    const loop = events[now + 1]?.loop;
    return loop ? events.findIndex((event, place) => place > now && event.loop !== loop) - 1 : null;
  }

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
    const rows = [...stateAfter(now)].map(row);
    const changed = rows.find((element) => !done && element.firstChild.textContent === name);
    changed?.classList.add("changed");
    list.replaceChildren(...rows);
    output.classList.toggle("pending", !done);
    root.querySelector(".position").textContent = `${now + 1} of ${events.length}`;
    byhand.dim(root.querySelector('[data-action="back"]'), now === 0);
    byhand.dim(root.querySelector('[data-action="next"]'), done);
    centre(lines[line - 1], root.querySelector(".numbered"));
    if (over) byhand.dim(over, endOfLoop(now) === null);
    if (changed) centre(changed, variables);
  }

  const move = (by) => show(slider.valueAsNumber + by);
  slider.addEventListener("input", () => move(0));
  byhand.onActions(root, { back: () => move(-1), next: () => move(1) });
  over?.addEventListener("click", () => show(endOfLoop(slider.valueAsNumber) ?? slider.valueAsNumber));
  byhand.onArrows(root, move);
  show(0);
}
