/** Where results go: readable text for a terminal, one JSON object for anything else. */
import { CommanderError } from "commander";
import { canonical, type Writable } from "../../lib/campaign/json.ts";
import { Refusal } from "../../lib/campaign/refusal.ts";
import { ApiError } from "../../lib/client/errors.ts";
import { PackageError } from "../../lib/package/error.ts";
import { TeamsError } from "../../lib/teams/error.ts";
import { printable } from "../../lib/telling/text.ts";

/** What a verb has to say, in both forms. */
export interface Report {
  json: { readonly [key: string]: Writable | undefined };
  lines: () => string[];
  /** For JSON whose shape a contract fixes, and which so has no `status`. */
  failed?: boolean;
}

const CLEAR_LINE = "\r\x1b[K";

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

function codeOf(error: unknown): string | undefined {
  if (error instanceof ApiError) return error.problem.code;
  if (error instanceof Error && error.name === "EvidenceError") return "evidence_invalid";
  if (error instanceof PackageError) return "package_invalid";
  return error instanceof Refusal || error instanceof TeamsError ? error.code : undefined;
}

function explain(error: unknown): string {
  if (!(error instanceof CommanderError)) return messageOf(error);
  return error.code === "commander.help" ? "name a verb: --help lists them" : error.message.replace(/^error: /, "");
}

/** Canonical JSON leaves some control characters raw. For a terminal they are escaped, which keeps the value. */
function jsonText(json: Report["json"]): string {
  const text = canonical(json);
  if (!process.stdout.isTTY) return text;
  return text.replace(/[^ -~]/g, (char) => printable(char) || `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Sets the exit code and never calls `process.exit`, which would cut off what a slow pipe has not yet taken. */
export class Output {
  private readonly readable: boolean;
  private progressShown = false;

  constructor(json: boolean) {
    this.readable = process.stdout.isTTY && !json;
    process.stdout.on("error", (error: NodeJS.ErrnoException) => {
      // A reader such as `head` may leave early.
      if (error.code !== "EPIPE") throw error;
    });
  }

  /** One line that the next replaces. */
  progress(text: string): void {
    if (!this.readable || !process.stderr.isTTY) return;
    process.stderr.write(`${CLEAR_LINE}${text}…`);
    this.progressShown = true;
  }

  /** Shows `doing`, and returns the call options that keep the line up to date while a job runs. */
  watch(doing: string): { wait?: number; onWait: (status: string) => void } {
    this.progress(doing);
    return {
      wait: this.readable ? 1 : undefined,
      onWait: (status) => this.progress(`${doing}: ${status.toLowerCase()}`),
    };
  }

  /** For what must not wait for the result. It goes to standard error, so a pipe still gets one JSON object. */
  notice(text: string): void {
    this.clearProgress();
    process.stderr.write(`${printable(text)}\n`);
  }

  report({ json, lines, failed }: Report): void {
    this.clearProgress();
    process.stdout.write(`${this.readable ? printable(lines().join("\n")) : jsonText(json)}\n`);
    process.exitCode = failed || json.status === "FAIL" ? 1 : 0;
  }

  refuse(cause: unknown, operation: string | null): void {
    this.clearProgress();
    const error = explain(cause);
    const code = codeOf(cause);
    if (this.readable) process.stderr.write(`turnkeeper: ${printable(error)}${code ? ` [${printable(code)}]` : ""}\n`);
    else process.stdout.write(`${jsonText({ status: "FAIL", error, operation, code })}\n`);
    process.exitCode = 2;
  }

  private clearProgress(): void {
    if (this.progressShown) process.stderr.write(CLEAR_LINE);
  }
}

/** As the user can type it: in a clone the command is not on the PATH. */
export const OUR_NAME = process.env.npm_command ? "npx turnkeeper" : "turnkeeper";
