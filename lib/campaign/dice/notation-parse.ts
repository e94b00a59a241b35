import { quote } from "../refusal.ts";
import { readLabel } from "./notation-label.ts";
import { readModifiers } from "./notation-modifiers.ts";
import {
  type Expression,
  highestOf,
  MAX_DEPTH,
  MAX_LENGTH,
  MAX_SIDES,
  type Operator,
  type Pool,
  refuse,
} from "./notation-tree.ts";

type Spellings = [RegExp, Operator][];

const SUMS: Spellings = [
  [/^ *\+/, "+"],
  [/^ *[-−–]/, "-"],
];
const PRODUCTS: Spellings = [
  [/^ *[*×]/, "*"],
  [/^ *\/\//, "//"],
  [/^ *[/÷]/, "/"],
];

const UNSUPPORTED: [RegExp, string][] = [
  [/^ *\d*d%/i, "d% is 0 to 90 in Avrae and 1 to 100 elsewhere. Type 1d100, or (1d10 - 1) * 10 for the tens die."],
  [/^ *(?:[<>=]|!=)/, "Comparisons are not supported. Type the roll alone, as in 1d20+5, and compare its total."],
  [/^ *[,{]/, "Sets are not supported. Add the terms with +, or keep from one kind of die, as in 2d20kh1."],
  [/^ *[%^*]/, "Remainders and powers are not supported. Put one of + - * / // between two terms."],
];

/** Recursive descent that never backs up, so the work does not grow with nesting. */
class Reader {
  constructor(public rest: string) {}

  take(pattern: RegExp): RegExpExecArray | null {
    const found = pattern.exec(this.rest);
    if (found) this.rest = this.rest.slice(found[0].length);
    return found;
  }

  sum(depth: number): Expression {
    const sum = this.chain(SUMS, () => this.chain(PRODUCTS, () => this.term(depth)));
    this.refuseUnsupported();
    return sum;
  }

  private refuseUnsupported(): void {
    for (const [pattern, detail] of UNSUPPORTED) if (pattern.test(this.rest)) refuse(detail);
  }

  private operator(spellings: Spellings): Operator | undefined {
    return spellings.find(([pattern]) => this.take(pattern))?.[1];
  }

  private chain(spellings: Spellings, operand: () => Expression): Expression {
    let left = operand();
    for (let operator = this.operator(spellings); operator; operator = this.operator(spellings)) {
      left = { kind: "operation", operator, left, right: operand() };
    }
    return left;
  }

  private term(depth: number): Expression {
    const sign = this.operator(SUMS);
    if (sign) return sign === "-" ? { kind: "negative", inner: this.term(depth) } : this.term(depth);
    if (this.take(/^ *\(/)) return this.group(depth + 1);
    this.refuseUnsupported();
    const pool = this.take(/^ *(\d*)d(\d+|f)((?:[a-z!][a-z\d!<>=]*)?)/i);
    if (pool) return toPool(pool);
    const text = this.take(/^ *(\d*\.\d+|\d+)/)?.[1];
    if (text) return { kind: "number", text, value: Number(text) };
    const place = this.rest === "" ? "the end" : quote(this.rest.trim());
    return refuse(`Dice or a number should come at ${place}. Type a roll such as 2d6 + 5.`);
  }

  private group(depth: number): Expression {
    if (depth > MAX_DEPTH) refuse(`Parentheses go more than ${MAX_DEPTH} deep. Type the roll with fewer.`);
    const inner = this.sum(depth);
    if (!this.take(/^ *\)/)) refuse("A ( is not closed after its last term. Type a roll such as (2d6 + 5) * 2.");
    if (/^[a-z!]/i.test(this.rest)) {
      refuse(
        `${quote(this.rest)} cannot follow a ). Attach modifiers to dice (4d6kh3), and put a space before a label.`,
      );
    }
    return { kind: "group", inner };
  }
}

function toPool([typed, digits, size = "", attached = ""]: RegExpExecArray): Pool {
  const fudge = size.toLowerCase() === "f";
  const die = fudge ? { sides: 3, lowest: -1 } : { sides: Number(size), lowest: 1 };
  if (die.sides < 1 || die.sides > MAX_SIDES) {
    refuse(`${quote(typed.trim())} has no such die. Type from 1 to 1,000,000 sides, as in 1d20.`);
  }
  const count = Number(digits || "1");
  const suffix = attached.toLowerCase();
  const text = `${count}d${fudge ? "F" : die.sides}${suffix}`;
  return { kind: "pool", text, count, ...die, modifiers: readModifiers(suffix, highestOf(die)) };
}

/** As in Avrae, the roll's opening 1d20 becomes two, and one is kept after its other modifiers. */
function withAdvantage(node: Expression, end: "h" | "l"): Expression {
  if (node.kind === "operation") return { ...node, left: withAdvantage(node.left, end) };
  if (node.kind === "group") return { ...node, inner: withAdvantage(node.inner, end) };
  if (
    node.kind !== "pool" ||
    node.count !== 1 ||
    node.sides !== 20 ||
    node.modifiers.some(({ kind }) => kind === "keep" || kind === "drop" || kind === "explode")
  ) {
    refuse(
      "adv and dis need a roll that starts with one d20 that is not kept, dropped or exploded. Type 1d20+5 adv, or keep dice yourself, as in 2d12kh1.",
    );
  }
  const modifiers: Pool["modifiers"] = [...node.modifiers, { kind: "keep", end, count: 1 }];
  return { ...node, text: `2${node.text.slice(1)}k${end}1`, count: 2, modifiers };
}

export function parse(typed: string): { expression: Expression; label: string | undefined } {
  if (typed.length > MAX_LENGTH) refuse(`The roll is longer than ${MAX_LENGTH} characters. Type a shorter one.`);
  const line = typed.trim().replace(/[\t\p{Zs}]/gu, " ");
  if (/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/u.test(line)) {
    refuse("The roll holds a line break, a control character or broken Unicode. Type one roll on one line.");
  }
  const reader = new Reader(line);
  const expression = reader.sum(0);
  const advantage = reader.take(/^ +(?:(adv|advantage)|dis|disadv|disadvantage)(?=$|[ #[])/i);
  if (!advantage) return { expression, label: readLabel(reader.rest) };
  if (/^ *[-−–+*×/÷]/.test(reader.rest)) refuse("adv and dis come after the whole roll. Type it as in 1d20+5 adv.");
  return { expression: withAdvantage(expression, advantage[1] ? "h" : "l"), label: readLabel(reader.rest) };
}
