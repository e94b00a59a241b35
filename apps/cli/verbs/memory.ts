import { endpoints } from "../../../lib/client/endpoints.ts";
import { type CampaignOptions, connectToCampaign } from "../connect.ts";
import type { Output, Report } from "../output.ts";
import { answerLines, passageLines } from "../passage-text.ts";

export async function ask(options: CampaignOptions, output: Output, words: string[]): Promise<Report> {
  const client = await connectToCampaign(options);
  output.progress("Asking");
  const answer = await client.call(endpoints.ask, { id: options.campaign, body: { question: words.join(" ") } });
  return { json: { status: "PASS", ...answer }, lines: () => answerLines(answer) };
}

export async function search(
  options: CampaignOptions & { limit?: number },
  _output: Output,
  words: string[],
): Promise<Report> {
  const client = await connectToCampaign(options);
  const query = { q: words.join(" "), limit: options.limit };
  const { passages } = await client.call(endpoints.search, { id: options.campaign, query });
  return { json: { status: "PASS", passages }, lines: () => passageLines(passages) };
}
