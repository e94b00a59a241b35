import { openTeams } from "../../../lib/dm/teams.ts";
import { type CatalogExplanation, explainCatalog } from "../../../lib/teams/catalog/explain.ts";
import { TeamsError } from "../../../lib/teams/error.ts";
import { labelled, table } from "../../../lib/telling/text.ts";
import type { Output, Report } from "../output.ts";

function catalogLines({ profiles, teams, strategies, ...catalog }: CatalogExplanation): string[] {
  const state = (inactive: string | null) => (inactive ? `inactive: ${inactive}` : "active");
  return [
    "PASS",
    ...labelled("warning", catalog.warnings),
    `Callers ${catalog.enableStrategies ? "may" : "may not"} run Strategies. Generation: ${catalog.generationId}`,
    "",
    ...table([
      ["PROFILE", "LAYER", "RESULT", "ROUTES", "STATE"],
      ...profiles.map((p) => [
        p.name,
        p.layer,
        p.result,
        p.routes.map(({ provider, model }) => `${provider}/${model}`),
        state(p.inactive),
      ]),
    ]),
    "",
    ...table([
      ["TEAM", "LAYER", "MEMBERS"],
      ...teams.map((team) => [team.name, team.layer, team.members.map(({ slot, profile }) => `${slot} (${profile})`)]),
    ]),
    "",
    ...table([
      ["STRATEGY", "LAYER", "STAGES", "STATE"],
      ...strategies.map((s) => [
        s.name,
        s.layer,
        s.stages.map(({ id, count }) => (count > 1 ? `${id} ×${count}` : id)),
        state(s.inactive),
      ]),
    ]),
  ];
}

export async function check(_: object, __: Output, [file]: string[]): Promise<Report> {
  try {
    const catalog = explainCatalog((await openTeams(process.env, file)).catalog);
    return { json: { status: "PASS", errors: [], ...catalog }, lines: () => catalogLines(catalog) };
  } catch (error) {
    if (!(error instanceof TeamsError)) throw error;
    const errors = error.message.split("\n");
    return { json: { status: "FAIL", code: error.code, errors }, lines: () => ["FAIL", ...labelled("error", errors)] };
  }
}
