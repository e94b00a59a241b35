import { inspect } from "node:util";
import { Worker } from "node:worker_threads";
import fc from "fast-check";
import { canonical, isObject, Verbatim } from "../../lib/campaign/json.ts";

const SEED = Number(process.env.FUZZ_SEED ?? 1);
const SCALE = Number(process.env.FUZZ_SCALE ?? 1);
const CAPS = { inputMs: 10_000, residentMb: 768 };
export const TIME = { timeout: 60_000 * Math.max(1, SCALE) };

// A reader that spins never lets a timer fire, so another thread watches, names the input and ends the process.
const WATCHDOG = `
  const { parentPort, workerData: caps } = require("node:worker_threads");
  let input, since = Date.now();
  parentPort.on("message", (next) => { input = next; since = Date.now(); });
  setInterval(() => {
    const cap = Date.now() - since > caps.inputMs ? "time" : process.memoryUsage.rss() > caps.residentMb * 2 ** 20 && "memory";
    if (!cap) return;
    require("node:fs").writeSync(2, "Over the cap on " + cap + ": " + input + "\\n");
    process.kill(process.pid, "SIGKILL");
  }, 50);`;

/** `read` says whether it accepted the input, and throws on a fault. Both answers must occur, or little was tried. */
export async function fuzz(runs, inputs, read) {
  const watchdog = new Worker(WATCHDOG, { eval: true, workerData: CAPS, execArgv: [] });
  const answers = new Set();
  try {
    const property = fc.asyncProperty(inputs, async (input) => {
      watchdog.postMessage(inspect(input, { maxStringLength: 2000 }));
      answers.add(await read(input));
    });
    await fc.assert(property, { seed: SEED, numRuns: Math.ceil(runs * SCALE), endOnFailure: true });
  } catch (error) {
    // An input can be megabytes long.
    error.message = error.message.replace(/(.)\1{40,}/g, "$1$1$1…").slice(0, 4000);
    throw error;
  } finally {
    await watchdog.terminate();
  }
  if (answers.size < 2) throw new Error(`Every input was ${answers.has(true) ? "accepted" : "refused"}.`);
}

/** False if `act` throws the reader's own refusal, with a message. Any other error goes on. */
export async function accepts(Refusal, act) {
  try {
    await act();
    return true;
  } catch (error) {
    if (error instanceof Refusal && error.message) return false;
    throw error;
  }
}

const nested = (depth) => ["[".repeat(depth) + "]".repeat(depth), `${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`];
const KEYS = ["__proto__", "constructor", "toString", "length", "", "\0", "\ud800", "é🎲", "a/b"];

/** Values as JSON text, since JavaScript cannot hold or write some of them. */
export const HOSTILE = [
  ..."null true false 0 -0 -1 1 2 0.5 40.0 1e308 -1e308 5e-324 1e999999999 1e-999999999".split(" "),
  ..."2147483648 9007199254740991 9007199254740993 [] {} [null] [{}] [[]]".split(" "),
  "9".repeat(400),
  '{"__proto__":{"polluted":1}}',
  '{"toString":1,"valueOf":1}',
  ...[...KEYS, " ", "a\0b", "../x", "(.*", "x".repeat(20_000)].map((text) => JSON.stringify(text)),
  ...[20, 850, 6000].flatMap(nested),
];

function placesIn(holder) {
  if (holder instanceof Verbatim || !(Array.isArray(holder) || isObject(holder))) return [];
  return Object.keys(holder).flatMap((key) => [[holder, key], ...placesIn(holder[key])]);
}

const put = (holder, key, value) =>
  Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true });
const anyIndex = fc.noBias(fc.nat());

const edits = fc.array(
  fc.record({
    kind: fc.constantFrom("replace", "replace", "replace", "borrow", "borrow", "drop", "rename", "repeat"),
    at: anyIndex,
    pick: anyIndex,
  }),
  { minLength: 1, maxLength: 3 },
);

function edited(valid, changes) {
  const root = { value: JSON.parse(JSON.stringify(valid)) };
  for (const { kind, at, pick } of changes) {
    const places = placesIn(root);
    const [holder, key] = places[at % places.length];
    const value = holder[key];
    if (kind === "replace" || holder === root) put(holder, key, new Verbatim(HOSTILE[pick % HOSTILE.length]));
    else if (kind === "borrow") {
      // A value of the same type from elsewhere gets past the shapes, to the rules.
      const alike = places.map(([other, name]) => other[name]).filter((other) => typeof other === typeof value);
      put(holder, key, new Verbatim(canonical(alike[pick % alike.length])));
    } else if (Array.isArray(holder)) {
      if (kind === "drop") holder.splice(Number(key), 1);
      else holder.push(new Verbatim(canonical(value)));
    } else {
      if (kind !== "repeat") delete holder[key];
      if (kind !== "drop") put(holder, KEYS[pick % KEYS.length], new Verbatim(canonical(value)));
    }
  }
  return canonical(root.value);
}

/** The JSON text of a valid value, after one to three changes to its structure. */
export const mutated = (valid) => fc.tuple(valid, edits).map(([value, changes]) => edited(value, changes));

/** A valid text, with up to three stretches cut out or replaced by one of `pieces`. */
export const spliced = (valid, pieces) =>
  fc
    .tuple(
      valid,
      fc.array(fc.tuple(anyIndex, fc.nat(6), fc.constantFrom("", ...pieces)), { minLength: 1, maxLength: 3 }),
    )
    .map(([text, cuts]) =>
      cuts.reduce((now, [at, length, piece]) => {
        const start = at % (now.length + 1);
        return now.slice(0, start) + piece + now.slice(start + length);
      }, text),
    );
