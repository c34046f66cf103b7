// Words and the numbers that runs of them spell, as in rbmt/translation/numerals.py.
tryIt.numerals = (() => {
  const { casefold, fullMatch, isAlpha, isDecimal } = tryIt.python;
  const { CLOCK, GROUPED, HALVES, WORD } = tryIt.model.numerals;
  const { values } = tryIt.model.unicode;
  const known = tryIt.model.guard_words;
  const says = (keys, at, phrase) => phrase.split(" ").every((word, i) => keys[at + i] === word);

  function split(text) {
    const keys = [];
    for (const key of (text.match(WORD) ?? []).map(casefold)) {
      const before = keys.at(-1) ?? "";
      const counted = /^[\p{Nd}{]/u.test(before) || known.CARDINALS.has(before);
      keys.push(HALVES.has(key) && (key !== "am" || counted) ? HALVES.get(key) : key);
    }
    return keys;
  }

  // Each of the readers below gives a value, or "", and the place after its last word.
  function numbers(keys) {
    const found = [];
    for (let first = 0; first < keys.length; ) {
      let [value, stop] = clock(keys, first);
      if (!value) [value, stop] = number(keys, first);
      if (isDecimal(value) && says(keys, stop, "and a half"))
        [value, stop] = [`${value}.5`, stop + 3];
      if (value) found.push({ value, first, stop });
      first = Math.max(stop, first + 1);
    }
    return found;
  }

  function number(keys, first) {
    const key = keys[first];
    if (/^\p{Nd}/u.test(key)) return inDigits(keys, first);
    if (values.has(key) && key !== "一") return [values.get(key), first + 1];
    if (countsNothing(keys, first)) return ["", first];
    if (says(keys, first, "half a dozen")) return ["6", first + 3];
    if (known.OTHER_NUMBERS.has(key)) return [`${known.OTHER_NUMBERS.get(key)}`, first + 1];
    return spelled(keys, first);
  }

  function inDigits(keys, first) {
    const following = keys[first + 1];
    let digits = [...keys[first]].map((c) => values.get(c) ?? c).join("");
    if (fullMatch(GROUPED, digits)) digits = digits.replace(/[.,]/g, "");
    digits = digits.replace(/^0(?=\d\b)|[.:,]00$/g, "");
    if (known.SCALES.has(following) && /^\d+$/.test(digits)) {
      const value = BigInt(digits.slice(0, 30)) * BigInt(known.SCALES.get(following));
      return [`${value}`, first + 2];
    }
    if (["a.m.", "p.m."].includes(following) && fullMatch(CLOCK, digits))
      digits = digits.replace(".", ":");
    const suffix = ["st", "nd", "rd", "th"].includes(following);
    return [digits.replaceAll(",", "."), first + 1 + suffix];
  }

  function countsNothing(keys, i) {
    const [before, after] = [keys[i - 1] ?? "", keys[i + 1] ?? ""];
    if (keys[i] === "one") {
      if (/^(no|this|that|which|the|another|any|new)$/.test(before)) return true;
      const final = !isAlpha(after) || /^(please|is|for|with|to)$/.test(after);
      return after === "of" || (final && !known.BEFORE_A_NUMBER.has(before));
    }
    if (keys[i] === "second") return before === "a" && !isAlpha(after);
    return keys[i] === "first" && (!isAlpha(after) || ["aid", "thing"].includes(after));
  }

  function spelled(keys, first) {
    let [total, part, stop] = [0n, 0n, first];
    let room = 100; // The next word must be worth less than this.
    for (let i = first; i < Math.min(keys.length, first + 20); i++) {
      const key = keys[i];
      const value = known.CARDINALS.get(key) ?? known.ORDINALS.get(key) ?? Infinity;
      if (value < room) {
        part += BigInt(value);
        room = value >= 20 ? 10 : 0;
      } else if (known.SCALES.has(key)) {
        [part, room] = [(part || 1n) * BigInt(known.SCALES.get(key)), 100];
        if (known.SCALES.get(key) >= 1000) [total, part] = [total + part, 0n];
      } else if (stop === i && i > first && (key === "-" || (key === "and" && room === 100))) {
        continue;
      } else {
        break;
      }
      stop = i + 1;
    }
    return [stop > first ? `${total + part}` : "", stop];
  }

  function clock(keys, first) {
    const [key, link, next] = keys.slice(first, first + 3);
    if (["half", "quarter"].includes(key) && ["past", "to"].includes(link) && next) {
      const [hour, stop] = number(keys, first + 2);
      if (isDecimal(hour) && link === "past")
        return [`${hour}:${key === "half" ? 30 : 15}`, stop];
      if (isDecimal(hour) && key === "quarter") return [`${((+hour + 10) % 12) + 1}:45`, stop];
    }
    const hour = known.CARDINALS.get(key);
    if (hour >= 1 && hour <= 12) {
      const [minutes, stop] = spelled(keys, first + 1 + (link === "-"));
      if (+minutes >= 10 && +minutes < 60 && link !== "dozen")
        return [`${hour}:${minutes}`, stop];
    }
    return ["", first];
  }

  return { split, numbers };
})();
