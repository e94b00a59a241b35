/** Scripts the loopback provider as a referee, a narrator and a reviewer. */

export const effect = (change, more = {}) => ({
  when: "always",
  check: 0,
  hidden: false,
  reason: "",
  chosen: "",
  involuntary: "",
  change,
  ...more,
});

export const check = (more = {}) => ({
  label: "Climb",
  dice: "1d20",
  difficulty: 11,
  partial: null,
  depends_on: [],
  success: "The wall is climbed.",
  mixed: "",
  failure: "The wall is too slick.",
  ...more,
});

export const action = (more = {}) => ({ summary: "The moment passes.", minutes: 0, checks: [], effects: [], ...more });

export const ruling = (...actions) => ({ json: { reasoning: "CANARY-reasoning", actions: actions.map(action) } });

export const pay = (amount, more = {}) =>
  effect({ op: "ledger", account: "coin", amount: -amount, unit: "coin", memo: "Paid", debt: false }, more);

export const review = (verdict) => ({ json: { verdict, summary: "Too purple.", findings: [], verification: [] } });

export const roleOf = ({ system }) =>
  system.startsWith("You referee") ? "referee" : system.startsWith("You narrate") ? "narrator" : "reviewer";

/** Each role takes its replies in turn, and repeats the last. A reply may be a function of the request. Gives the requests so far, by role. */
export function scriptModel(provider, replies = {}) {
  const left = { referee: [ruling({})], narrator: ["Nothing stirs."], reviewer: [review("pass")], ...replies };
  const asked = { referee: [], narrator: [], reviewer: [] };
  provider.respond((request) => {
    const role = roleOf(request);
    const reply = left[role][Math.min(asked[role].length, left[role].length - 1)];
    asked[role].push(request);
    return typeof reply === "function" ? reply(request) : reply;
  });
  return asked;
}

/** A reply that waits until it is let go. */
export function gated(reply) {
  const gate = {};
  const opened = new Promise((resolve) => Object.assign(gate, { open: resolve }));
  return Object.assign(() => opened.then(() => reply), gate);
}
