// Reads what a student typed, and compares it with the ranges and labels that were worked out at build time.
"use strict";
{
  const DECIMAL = String.raw`([+-]?(?:\d+[.,]?\d*|[.,]\d+))(?:e([+-]?\d{1,3}))?`;
  const NUMBER = new RegExp(String.raw`^${DECIMAL}\s*(?:/\s*${DECIMAL}|(%))?$`);
  const THOUSANDS = /^[+-]?[1-9]\d{0,2},\d{3}$/;
  const WHOLE = /^(-?[1-9]\d*|0)[.,]0*$/; // the label 1 may be typed as 1.0

  /** A decimal as a whole number and a power of ten. */
  function scaled(digits, exponent = 0) {
    const [whole, fraction = ""] = digits.split(/[.,]/);
    return [Number(whole + fraction), Number(exponent) - fraction.length];
  }

  /** The nearest float. Dividing floats would not do, because 0.3/0.1 is then not 3. */
  function readNumber(text) {
    const [, digits, exponent = 0, divisor, divisorExponent, percent] = NUMBER.exec(text) ?? [];
    if (!digits) return NaN;
    if (!divisor) return Number(`${digits.replace(",", ".")}e${exponent - (percent ? 2 : 0)}`);
    const [[top, up], [bottom, down]] = [scaled(digits, exponent), scaled(divisor, divisorExponent)];
    return up >= down ? (top * 10 ** (up - down)) / bottom : top / (bottom * 10 ** (down - up));
  }

  // Upper case first, so that ß and ς fold as they do in Python.
  const folded = (text) => text.normalize("NFC").trim().replace(/\s+/g, " ").toUpperCase().toLowerCase();

  function accepts({ label, ranges }, text) {
    if (label !== undefined) return [text, text.replace(WHOLE, "$1")].includes(folded(label));
    if (!ranges) return text === "undefined";
    const number = readNumber(text);
    return ranges.some(
      ([low, high, lowOpen, highOpen]) =>
        (lowOpen ? number > low : number >= low) && (highOpen ? number < high : number <= high),
    );
  }

  /** Whether the right answer, rounded to the few places that were typed, is what was typed. */
  function isCoarse({ ranges }, text) {
    const places = /^[+-]?\d*(?:[.,](\d*))?\s*(%)?$/.exec(text);
    const count = (places?.[1]?.length ?? 0) + (places?.[2] ? 2 : 0);
    const number = readNumber(text);
    if (count < 2 || !ranges || !number) return false;
    const half = 0.5 * 10 ** -count;
    return ranges.some(([low, high]) => low < high && number - half <= low && high <= number + half);
  }

  /** The verdict is "empty", "unreadable", "right" or "wrong". What cannot be read is not wrong. */
  byhand.judge = (box, typed) => {
    const isLabel = box.right.label !== undefined;
    const text = isLabel ? folded(typed) : folded(typed).replaceAll("−", "-");
    const told = (verdict, message) => ({ verdict, message });
    if (!text) return told("empty", "");
    if (!isLabel && THOUSANDS.test(text)) {
      const either = `${text.replace(",", "")} or ${text.replace(",", ".")}`;
      return told("unreadable", `That could mean ${either}. Type the one that you mean.`);
    }
    if (!isLabel && text !== "undefined" && !Number.isFinite(readNumber(text))) {
      return told("unreadable", "Type one number, such as 0.75, 3/4, 75% or 7.5e-1.");
    }
    if (accepts(box.right, text)) return told("right", "Right.");
    const slip = box.slips.find(([, gives]) => accepts(gives, text));
    if (slip) return told("wrong", `Not yet. It looks as if you ${slip[0]}.`);
    if (isCoarse(box.right, text)) return told("wrong", "Nearly. Give more decimal places.");
    return told("wrong", "Not yet. Try again, or take a hint.");
  };
}
