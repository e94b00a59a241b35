import { expect, test } from "vitest";
import { Answer } from "./answer.ts";

/** Checks every piece size, since a tag can be split anywhere. */
function check(structured: boolean, sent: string, text: string, heard?: string) {
  for (let size = 1; size <= sent.length; size++) {
    let told = "";
    const answer = new Answer(structured, (piece) => (told += piece));
    for (let at = 0; at < sent.length; at += size) answer.push(sent.slice(at, at + size));
    expect(answer.end()).toBe(text);
    if (heard !== undefined) expect(told).toBe(heard);
  }
}

test.each([
  ["<think>a < b</think>\n\nYes", "Yes"],
  ["One <THINKING>hm</THINKING>two", "One two"],
  ["Yes<think>never closed</thi", "Yes"],
  ["1 < 2 <b> <thin", "1 < 2 <b> <thin"],
  ["```\ncode\n```", "```\ncode\n```"],
])("text %j gives %j", (sent, text) => check(false, sent, text, text));

test("reasoning with no opening tag is dropped from the result, and unheard if that is structured", () => {
  check(false, "hm</think>Yes", "Yes");
  check(true, 'say "{"</think>{"a":1}', '{"a":1}', '{"a":1}');
});

test.each([
  ['```json\n{"a":1}\n```', '{"a":1}'],
  ['```{"a":1}```', '{"a":1}'],
  ['```json\n{"a":1}', '{"a":1}'],
  ['Here:\n```json\n{"a":"```x```"}\n```\nEnjoy', '{"a":"```x```"}'],
  ['{"a":"\\"</think> <think> ```"}', '{"a":"\\"</think> <think> ```"}'],
  ['{"a":1}<think>hm</think>', '{"a":1}'],
])("structured %j gives %j", (sent, text) => check(true, sent, text));
