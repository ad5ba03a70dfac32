// Where rulings are kept: by `routeval review`, or else in this browser. A ruling is {score, refusals, note}, or null.
"use strict";

// An overrides file confirms a computed score only if a note comes with it.
const DEFAULT_NOTE = "Ruled in review.";

const keyOf = ({ id, hash }) => JSON.stringify([id, hash]);

function isSameRuling(a, b) {
  return a && b ? ["score", "refusals", "note"].every((key) => a[key] === b[key]) : !a && !b;
}

class ServedRulings {
  made = new Map((sessionRulings ?? []).map((posted) => [keyOf(posted), posted.ruling]));
  keptWhere = "Saved";

  of(entry) {
    return (this.made.has(keyOf(entry)) ? this.made.get(keyOf(entry)) : entry.saved) ?? null;
  }

  async put(entry, ruling) {
    const body = JSON.stringify({ id: entry.id, hash: entry.hash, ruling });
    const response = await fetch("rulings", { method: "POST", headers: { "Content-Type": "application/json" }, body }).catch(() => {
      throw new Error("routeval review is not running");
    });
    if (!response.ok) throw new Error((await response.json().catch(() => null))?.detail ?? response.statusText);
    this.made.set(keyOf(entry), ruling);
  }
}

class BrowserRulings extends ServedRulings {
  keptWhere = "Kept in this browser";
  prefix = `routeval ruling 1 ${location.pathname} `; // an item each, so that two tabs do not undo each other

  constructor(entries) {
    super();
    try {
      for (const entry of entries) {
        const kept = localStorage.getItem(this.prefix + keyOf(entry));
        if (kept) this.keep(entry, JSON.parse(kept));
      }
    } catch {} // storage is switched off, which `put` will report
  }

  async put(entry, ruling) {
    this.keep(entry, ruling);
  }

  /** Once the report itself holds a ruling, the browser lets go of it. */
  keep(entry, ruling) {
    const key = keyOf(entry);
    if (isSameRuling(ruling, entry.saved)) {
      localStorage.removeItem(this.prefix + key);
      this.made.delete(key);
    } else {
      localStorage.setItem(this.prefix + key, JSON.stringify(ruling));
      this.made.set(key, ruling);
    }
  }

  overridesFile(entries) {
    const lines = entries.filter((entry) => this.made.has(keyOf(entry))).map((entry) => {
      const ruling = this.of(entry);
      if (!ruling) return { id: entry.id, score: "withdraw" };
      const recounted = [entry.computed, entry.saved ?? ruling].some((each) => each.refusals !== ruling.refusals);
      return { id: entry.id, score: ruling.score ?? "NR", refusals: recounted ? ruling.refusals : null, note: ruling.note };
    });
    return new Blob(lines.map((line) => `${JSON.stringify(line)}\n`), { type: "application/jsonl" });
  }
}
