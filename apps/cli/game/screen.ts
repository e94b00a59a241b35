/** The game's terminal: text goes above the prompt, and leaves what is being typed alone. */
import { clearScreenDown, createInterface, cursorTo, moveCursor } from "node:readline";
import { printable } from "../../../lib/telling/text.ts";
import { wrap } from "./wrap.ts";

const STYLES = { plain: "", title: "1", faint: "2", bad: "31", good: "32", notice: "33", change: "36", speaker: "35" };
export type Style = keyof typeof STYLES;

const WIDEST = 96;

export class Screen {
  /** A person is typing, rather than a pipe. */
  readonly live = Boolean(process.stdin.isTTY && process.stdout.isTTY);
  readonly #redraws = this.live && process.env.TERM !== "dumb";
  readonly #colour = Boolean(process.stdout.isTTY) && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  readonly #input = createInterface({
    input: process.stdin,
    output: this.live ? process.stdout : undefined,
    terminal: this.#redraws,
  });
  // Made at once, so that lines which a pipe delivers before the first question are kept.
  readonly #lines = this.#input[Symbol.asyncIterator]();
  #prompting = false;
  #closed = false;
  #afterGap = false;
  /** The last line of flowing text, which the next sentence may add to. */
  #openLine: string | undefined;

  constructor() {
    this.#input.on("SIGINT", () => this.close());
    this.#input.on("close", () => {
      this.#erasePrompt();
      this.#prompting = false;
      this.#closed = true;
    });
    this.#input.on("line", () => {
      if (!this.#redraws) return;
      this.#prompting = false;
      this.#afterGap = false;
      this.#openLine = undefined;
    });
  }

  /** The next line, or nothing once the input has ended. */
  async ask(prompt: string): Promise<string | undefined> {
    this.#prompting = this.live && !this.#closed;
    this.setPrompt(prompt);
    const { done, value } = await this.#lines.next();
    this.#erasePrompt();
    this.#prompting = false;
    if (done) return undefined;
    // A pipe does not echo, and a transcript needs both sides.
    if (!this.live) this.say(prompt + value);
    return value;
  }

  setPrompt(prompt: string): void {
    this.#input.setPrompt(this.#paint(printable(prompt).replace(/\s+/g, " "), "title"));
    if (this.#prompting) this.#input.prompt(true);
  }

  say(text: string, style: Style = "plain"): void {
    this.#endFlow();
    this.#write(this.#wrap(text).map((line) => this.#paint(line, style)));
  }

  /** One blank line, however often it is asked for. */
  gap(): void {
    this.#endFlow();
    if (!this.#afterGap) this.#write([""]);
  }

  /** Adds to the paragraph under way. */
  flow(text: string): void {
    const open = this.#openLine;
    const lines = this.#wrap(open === undefined ? text.trimStart() : open + text);
    this.#openLine = lines.at(-1);
    if (this.#redraws) this.#write(lines, open === undefined ? 0 : 1);
    else this.#write(lines.slice(0, -1));
  }

  close(): void {
    this.#endFlow();
    this.#input.close();
  }

  #endFlow(): void {
    if (this.#openLine && !this.#redraws) this.#write([this.#openLine]);
    this.#openLine = undefined;
  }

  #wrap(text: string): string[] {
    return wrap(printable(text), Math.max(20, Math.min(WIDEST, (process.stdout.columns || 80) - 1)));
  }

  #paint(text: string, style: Style): string {
    return this.#colour && STYLES[style] && text ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
  }

  #erasePrompt(): void {
    if (!this.#redraws || !this.#prompting) return;
    moveCursor(process.stdout, 0, -this.#input.getCursorPos().rows);
    cursorTo(process.stdout, 0);
    clearScreenDown(process.stdout);
  }

  #write(lines: string[], replacing = 0): void {
    if (lines.length === 0) return;
    this.#erasePrompt();
    if (replacing > 0) {
      moveCursor(process.stdout, 0, -replacing);
      clearScreenDown(process.stdout);
    }
    process.stdout.write(`${lines.join("\n")}\n`);
    this.#afterGap = lines.at(-1) === "";
    if (!this.#prompting) return;
    // Readline would climb over the rows that it last drew, which are already erased, and it has no call to forget them.
    Object.assign(this.#input, { prevRows: 0 });
    this.#input.prompt(true);
  }
}
