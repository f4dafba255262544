// Reads a number as a student typed it. The rule is the table in byhand.reading, by which Python marks too.
"use strict";
{
  const { letters, steps, canonical, refusals, longest, exponents, places, date_serials, no_date_from } =
    byhand.reading;
  const STEPS = steps.map((step) => ({ ...step, pattern: new RegExp(step.pattern, "gu") }));
  const CANONICAL = new RegExp(canonical, "u");
  const NAMED = new Map([["undefined", null], ["inf", Infinity], ["-inf", -Infinity]]);
  const SPARE = 80; // digits that a quotient or a root is worked to, far beyond a float's

  class Refusal extends Error {}

  const tenTo = (power) => 10n ** BigInt(power);

  function reduced(typed, decimalComma) {
    if ([...typed].length > longest) throw new Refusal(refusals.long);
    let text = [...typed.toLowerCase()].map((letter) => letters[letter] ?? letter).join("");
    for (const { pattern, to = "", refusal, needs_decimal_comma } of STEPS) {
      if (needs_decimal_comma && !decimalComma) continue;
      const [found] = refusal ? text.matchAll(pattern) : [];
      if (found) throw new Refusal(refusal.replace("$1", found[1]));
      text = text.replace(pattern, to);
    }
    return text;
  }

  /** A decimal as an exact fraction, and the power of ten of its last place. */
  function decimal(text) {
    const [number, exponent = 0] = text.split("e");
    const [whole, fraction = ""] = number.split(".");
    const digits = (whole + fraction).replace(/^0+/, "");
    const written = Number(exponent) - fraction.length;
    const size = written + digits.length;
    if (digits && !(exponents[0] < size && size <= exponents[1])) throw new Refusal(refusals.range);
    const place = Math.max(places[0], Math.min(written, places[1]));
    return { top: BigInt(digits) * tenTo(Math.max(place, 0)), bottom: tenTo(Math.max(-place, 0)), place };
  }

  const quotient = (above, below) => [above.top * below.bottom, above.bottom * below.top];

  function wholeRoot(square) {
    let root = tenTo(Math.ceil(String(square).length / 2));
    while (root * root > square) root = (root + square / root) / 2n;
    return root;
  }

  /** The nearest float. Dividing floats would not do, because 0.3/0.1 is then not 3. */
  function nearest(top, bottom) {
    const shift = String(bottom).length + SPARE;
    return Number(`${(top * tenTo(shift)) / bottom}e-${shift}`);
  }

  function evaluated(text) {
    if (NAMED.has(text)) return { value: NAMED.get(text), unit: null };
    const form = CANONICAL.exec(text);
    if (!form) throw new Refusal(refusals.other);
    const [, sign, whole, top, topRoot, bottomSign = "", bottom, bottomRoot, percent] = form;
    let [above, below] = quotient(decimal(top), decimal(bottom ?? "1"));
    const [rootAbove, rootBelow] = quotient(decimal(topRoot ?? "1"), decimal(bottomRoot ?? "1"));
    if (!below || !rootBelow) throw new Refusal(refusals.zero);
    if (whole && above >= below) throw new Refusal(refusals.improper);
    above += decimal(whole ?? "0").top * below;
    if (percent) below *= 100n;
    if (above && (above * tenTo(-exponents[0]) < below || above >= below * tenTo(exponents[1]))) {
      throw new Refusal(refusals.range);
    }
    const root = wholeRoot(rootAbove * rootBelow * tenTo(2 * SPARE));
    return {
      value: nearest((sign === bottomSign ? above : -above) * root, below * rootBelow * tenTo(SPARE)),
      unit: bottom || topRoot ? null : Number(`1e${decimal(top).place - (percent ? 2 : 0)}`),
    };
  }

  function settled(text, size) {
    let written = evaluated(text.replaceAll(",", "."));
    if (text.includes(",")) {
      const readings = [written, evaluated(text.replaceAll(",", ""))];
      const [small, large] = readings.sort((one, other) => Math.abs(one.value) - Math.abs(other.value));
      written = size ** 2 > small.value * large.value ? large : small;
    }
    const { value } = written;
    const isSerial = Number.isInteger(value) && date_serials[0] <= value && value < date_serials[1];
    if (isSerial && !text.includes("√") && size < no_date_from) throw new Refusal(refusals.serial);
    return written;
  }

  /**
   * { value, unit }, where the value is null for "undefined" and the unit is that of the last place written,
   * if there is one. Or else { unreadable: message }. Only the size of the right answer is used.
   */
  byhand.readNumber = (typed, right, decimalComma) => {
    try {
      return settled(reduced(typed, decimalComma), Math.abs(right ?? 0));
    } catch (error) {
      if (error instanceof Refusal) return { unreadable: `That ${error.message}` };
      throw error;
    }
  };
}
