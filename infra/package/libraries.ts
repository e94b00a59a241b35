import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT, runIn } from "./consumer.ts";

// The expected errors go missing if the types have decayed to `any`.
const PROGRAM = `
import { Client, endpoints } from "turnkeeper/client";
import { EMPTY, type Host, newRunId } from "turnkeeper/teams";

export async function use(url: string, token: string): Promise<void> {
  const me = await new Client({ url, token }).call(endpoints.me, {});
  if (me.role !== "operator" || !newRunId() || !EMPTY) throw new Error("the libraries gave wrong answers");
  // @ts-expect-error
  me.role satisfies number;
  // @ts-expect-error
  ({}) satisfies Host;
}
`;

/** Compiles a program against both exports, with their declarations checked too, and runs it. */
export async function useLibraries(project: string, url: string, token: string): Promise<void> {
  const compilerOptions = { strict: true, module: "nodenext", target: "es2023", lib: ["esnext", "dom"], types: [] };
  writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["use.ts"] }));
  writeFileSync(join(project, "use.ts"), PROGRAM);
  await runIn(project, process.execPath, join(CHECKOUT, "node_modules/typescript/bin/tsc"));
  writeFileSync(
    join(project, "main.js"),
    `import { use } from "./use.js"; await use(...${JSON.stringify([url, token])});`,
  );
  await runIn(project, process.execPath, "main.js");
}
