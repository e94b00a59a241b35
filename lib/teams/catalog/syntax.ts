import { parseDocument } from "yaml";
import type { Report } from "../error.ts";

/** Strict UTF-8, without its BOM. */
export function decodeText(bytes: Uint8Array, refuse: (cause: string) => void): string | undefined {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    if (!text.includes("\0")) return text;
    refuse("holds NUL, so it is not UTF-8 text");
  } catch {
    refuse("is not UTF-8");
  }
  return undefined;
}

/** The value of a config file's text. */
export function parseSyntax(text: string, format: "json" | "yaml", report: Report): unknown {
  // JSON.parse keeps the last of two equal keys. JSON is YAML too, so the YAML parser finds them in both.
  // A lone CR ends a line in YAML, but not in this parser.
  const yaml = parseDocument(text.replace(/\r\n?/g, "\n"), { merge: true, stringKeys: true });
  const faults = [...yaml.errors, ...yaml.warnings].filter(({ code }) => format === "yaml" || code === "DUPLICATE_KEY");
  // The lines after the first quote the file.
  for (const { message } of faults) report([], message.replace(/:?\n.*/s, ""));
  if (faults.length > 0) return undefined;
  try {
    const value: unknown = format === "json" ? JSON.parse(text) : yaml.toJS();
    if (value === null) report([], "is empty");
    return value;
  } catch (error) {
    report([], `is not valid ${format.toUpperCase()}: ${error instanceof Error ? error.message : error}`);
    return undefined;
  }
}
