// Reads labels, sequences and sets, as marking/reading.py and questions/members.py do.
"use strict";
{
  const NUMERIC = /^([+-]?)(0|[1-9]\d{0,14})(?:[.,](\d*?)0*)?$/;
  const EMPTY = ["none", "empty", "∅", "ø", "{}", "{ }", "[]", "()"];
  const INNER = /[{(\[]([^{}()\[\]]*)[})\]]/g;
  // A label may hold the later ones, so each is a separator only where no right member has it.
  const SEPARATORS = [/[,;]/, /[-=]*>|→|⇒/, /[-–—]/, /\s/];

  // Upper case first, so that ß and ς fold as they do in Python.
  const folded = (text) => text.toUpperCase().toLowerCase();
  const stripped = (text, marks) => text.replace(new RegExp(`^[${marks}]+|[${marks}]+$`, "g"), "");
  const isSet = (member) => /^\{.*\}$/.test(member);
  const atomsOf = (set) => set.slice(1, -1).split(", ");

  /** The label 1 may be typed as 1.0, but 01 is a name. */
  function plain(text) {
    const [, sign, whole, fraction] = NUMERIC.exec(text) ?? [];
    if (!whole) return text.normalize("NFC");
    return fraction ? `${sign}${whole}.${fraction}` : String(Number(sign + whole));
  }

  /** { value }, which is the label as the problem spells it, or else { unreadable: message }. */
  byhand.readLabel = (text, { right, choices, cased }) => {
    const known = [...new Set([...(choices ?? []), right.key])];
    for (const spelling of [text, plain(text), stripped(text.normalize("NFKC"), `"'“”‘’.`)]) {
      if (known.includes(spelling)) return { value: spelling };
      const alike = known.filter((label) => folded(label) === folded(spelling));
      if (alike.length === 1 && (choices || !cased)) return { value: alike[0] };
    }
    if (!choices) return { value: plain(text) };
    return { unreadable: `That is not among the possible answers (${choices.join(", ")}).` };
  };

  function split(text, like) {
    const unused = SEPARATORS.filter((mark) => !like.some((member) => mark.test(member)));
    const words = stripped(text, String.raw`{}()[\]⟨⟩ `)
      .replace(/\.$/, "")
      .split(new RegExp(unused.map((mark) => mark.source).join("|") || ";"))
      .map((piece) => stripped(piece, ` "'“”‘’`))
      .filter((word) => word && (word !== "and" || like.includes(word)));
    const areLetters = like.length && like.every((member) => /^\p{L}$/u.test(member));
    return areLetters && words.length === 1 ? [...words[0]] : words;
  }

  /** The members that a text lists. The right ones show only what kind of thing a member is. */
  byhand.readMembers = (text, right = []) => {
    if (EMPTY.includes(folded(text))) return [];
    if (!right.some(isSet)) return split(text, right);
    const inner = [...text.matchAll(INNER)].map((found) => found[1]);
    const groups = inner.length ? inner : text.split([";", ","].find((mark) => text.includes(mark)) ?? " ");
    return groups.map((group) => `{${split(group, right.flatMap(atomsOf)).join(", ")}}`);
  };

  /** What all the ways to write one label, or one list of members, share in this box. */
  byhand.compared = (answer, { kind, cased }) => {
    const spelt = (text) => (cased ? text : folded(text));
    if (kind === "label") return spelt(answer);
    const sorted = (items) => [...new Set(items)].map(spelt).sort();
    const members = answer.map((member) => (isSet(member) ? `{${sorted(atomsOf(member)).join(", ")}}` : member));
    return JSON.stringify(kind === "set" ? sorted(members) : members.map(spelt));
  };
}
