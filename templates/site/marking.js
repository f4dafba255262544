// Judges a problem's answers together, as marking/judging.py does when it has no solver.
"use strict";
{
  const TELLING = 3; // digits, which a guess hits about once in a thousand times
  const NEARLY_ALL = 0.85; // of the boxes that a slip changes

  /** Without the error of one operation on floats, which could otherwise decide a tie. */
  const tidy = (number) => Number(number.toPrecision(15));
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

  function within(range, value) {
    if (!range || typeof value !== "number") return false;
    const { low, high, low_open, high_open } = range;
    return (low_open ? value > low : value >= low) && (high_open ? value < high : value <= high);
  }

  function read(box, text, decimalComma) {
    if (box.kind === "number") {
      return byhand.readNumber(text, box.right.numbers ? Number(box.right.key) : null, decimalComma);
    }
    const words = text.trim().replace(/\s+/g, " ");
    if (box.kind === "label") return byhand.readLabel(words, box);
    return { value: byhand.readMembers(words, box.right.members) };
  }

  /** Whether an answer, which is a box with what was read in it, is this result. */
  function holds(result, { box, value }) {
    if (!result) return false;
    if (box.kind === "number") return value === null ? result.key === "undefined" : within(result.numbers, value);
    const wanted = box.kind === "label" ? result.key : (result.members ?? []);
    return byhand.compared(value, box) === byhand.compared(wanted, box);
  }

  /** Whether an answer is the right one, rounded to fewer places but to two significant figures at least. */
  function hasTooFewPlaces({ box, value, unit }) {
    const { low, high, width } = box.right.numbers ?? {};
    if (!width || !unit || unit <= box.unit || Math.abs(value) < tidy(10 * unit)) return false;
    return low < tidy(value + unit / 2) && tidy(value - unit / 2) < high;
  }

  /** The significant digits of an answer, or fewer if what it matched is a wider band than that. */
  function digits({ value }, { numbers }) {
    if (!Number.isFinite(value) || value === 0 || value === 1) return 0;
    const size = Math.abs(value);
    const decimal = size < 0.01 ? size.toExponential(5) : size.toFixed(6);
    const written = decimal.replace(/\.|e.*/g, "").replace(/^0+|0+$/g, "").length;
    if (!numbers.width) return written;
    return Math.max(0, Math.min(written, Math.floor(Math.log10(tidy(size / numbers.width))) + 1));
  }

  /** Whether an answer is the right one, which is below 1, as a percentage without its sign. */
  function isPercentage(answer) {
    const { box, value } = answer;
    return digits(answer, { numbers: {} }) > 1 && Math.abs(value) < 100 && within(box.right.numbers, tidy(value / 100));
  }

  /** Of the slips that give this answer, those that best explain all the others. */
  function bestFits(slips, answer, answers, isComplete) {
    const fits = slips
      .filter(({ gives }) => holds(gives[answer.box.name], answer))
      .map((slip) => {
        const changed = answers.filter(({ box }) => slip.gives[box.name]);
        const given = changed.filter((one) => holds(slip.gives[one.box.name], one));
        const evidence = given.map((one) => digits(one, slip.gives[one.box.name]));
        const isBorneOut = given.length === changed.length && (sum(evidence) > 0 || isComplete);
        const isTelling = (given.length >= NEARLY_ALL * changed.length ? sum(evidence) : Math.max(...evidence)) >= TELLING;
        return { slip, score: 2 * given.length - changed.length, isBorneOut, isTelling };
      });
    return fits.filter(({ score }) => fits.every((other) => other.score <= score));
  }

  /** Give each wrong answer its slips or its near miss. The answers are in the order of the working. */
  function diagnose(slips, answers, isComplete) {
    const made = []; // each slip that has been named, with the answer at which it was
    for (const answer of answers.filter(({ verdict }) => verdict === "wrong")) {
      const earlier = made.find(({ slip }) => holds(slip.gives[answer.box.name], answer));
      const fits = bestFits(slips, answer, answers, isComplete);
      if (earlier) {
        Object.assign(answer, { verdict: "follows", slips: [earlier.slip.wording], cause: earlier.answer });
      } else if (isPercentage(answer)) {
        Object.assign(answer, answers.some(({ near }) => near === "percent") ? { verdict: "follows" } : { near: "percent" });
      } else if (hasTooFewPlaces(answer)) {
        answer.near = "places";
      } else if (fits.length) {
        made.push(...fits.filter((fit) => fit.isBorneOut || fit.isTelling).map(({ slip }) => ({ slip, answer })));
        answer.slips = fits.map(({ slip }) => slip.wording);
        answer.certain = fits.length === 1 && fits[0].isBorneOut && fits[0].isTelling;
      } else if (within(answer.box.near, answer.value)) {
        answer.near = "rounding";
      }
    }
    // A slip is certain only if no other mistake is needed to explain the answers.
    const mistakes = answers.filter(({ verdict, near }) => verdict === "wrong" && !near);
    if (mistakes.length > 1) for (const answer of mistakes) answer.certain = false;
  }

  function message({ box, verdict, unreadable, near, slips, certain, cause }) {
    if (verdict === "right") return "Right.";
    if (verdict === "blank" || unreadable) return unreadable ?? "";
    if (near === "places") return `Nearly. That has too few places: give ${box.asked_for}.`;
    if (near === "rounding") return "Nearly. That is close: you may have rounded too coarsely.";
    if (near || (verdict === "follows" && !slips)) return "Nearly. Add the % sign, or give a decimal.";
    if (!slips) return "Not yet. Try again, or take a hint.";
    const slip = slips.join(", or ");
    if (cause?.certain) return `Not yet. This follows from the same slip: you ${slip}.`;
    if (cause) return `Not yet. This would follow from the same slip, if you ${slip}.`;
    return certain ? `Not yet. You ${slip}.` : `Not yet. Possibly you ${slip}.`;
  }

  function marked(box, text, decimalComma) {
    // People put a dash for no answer.
    if (/^[-–—]?$/.test(text.trim()) && text.trim() !== box.right.key) return { box, verdict: "blank" };
    const answer = { box, ...read(box, text, decimalComma) };
    if (answer.unreadable) return { ...answer, verdict: "unreadable" };
    return { ...answer, verdict: holds(box.right, answer) ? "right" : "wrong" };
  }

  /**
   * What became of the text in each box. The verdict is "blank", "unreadable", "right", "wrong", or "follows"
   * for what an earlier box's slip gives. What cannot be read is not wrong.
   */
  byhand.judge = (exercise, typed) => {
    const answers = exercise.boxes.map((box, place) => marked(box, typed[place], exercise.decimal_comma));
    const readable = answers.filter(({ value }) => value !== undefined);
    readable.sort((one, other) => one.box.position - other.box.position);
    diagnose(exercise.slips, readable, readable.length === answers.length);
    return answers.map((answer) => {
      const { verdict, slips = [], certain = false, near = null } = answer;
      return { verdict, slips, certain, near, message: message(answer) };
    });
  };
}
