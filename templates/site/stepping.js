// Reveals a solution a beat at a time, and fills its tables in.
"use strict";
for (const example of document.querySelectorAll(".example")) {
  const { filled } = JSON.parse(example.querySelector("script").textContent);
  const last = Number(example.dataset.beats);
  const working = example.querySelector(".working");
  const stepper = example.querySelector(".stepper");
  const button = (name) => example.querySelector(`[data-action="${name}"]`);
  const cells = [...working.querySelectorAll("table [data-key], mtd[data-key]")].filter((cell) =>
    Object.hasOwn(filled, cell.dataset.key),
  );
  let now = last;

  const show = (beat) => {
    now = Math.min(Math.max(beat, 0), last);
    const mark = (element, due) => {
      element.classList.toggle("pending", due > now);
      element.classList.toggle("fresh", due === now && !stepper.hidden);
    };
    for (const block of working.querySelectorAll("[data-beat]")) mark(block, Number(block.dataset.beat));
    for (const cell of cells) mark(cell, filled[cell.dataset.key]);
    stepper.querySelector(".position").textContent = now ? `${now} of ${last}` : "What comes first?";
    byhand.dim(button("back"), now === 0);
    byhand.dim(button("next"), now === last);
  };

  const move = (by) => {
    show(now + by);
    [...working.querySelectorAll(".fresh")].at(-1)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  };

  const setStepping = (on) => {
    stepper.hidden = !on;
    button("start").hidden = on;
    show(on ? 0 : last);
    button(on ? "next" : "start").focus({ preventScroll: !on });
  };

  byhand.onActions(example, {
    start: () => setStepping(true),
    all: () => setStepping(false),
    back: () => move(-1),
    next: () => move(1),
  });
  byhand.onArrows(stepper, move);
}
