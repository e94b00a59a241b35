import { readFile } from "node:fs/promises";
import { parse } from "yaml";
import * as z from "zod";

const FrontMatter = z.object({ name: z.literal("turnkeeper"), description: z.string().trim().min(1) });

/** Throws unless the installed Skill has what an assistant needs to load it. */
export async function readSkill(): Promise<void> {
  const file = new URL("skills/turnkeeper/SKILL.md", import.meta.resolve("turnkeeper/package.json"));
  const [, front = "", instructions] = (await readFile(file, "utf8")).match(/^---\r?\n(.*?)\n---\s*(.*)$/s) ?? [];
  if (!instructions || !FrontMatter.safeParse(parse(front)).success)
    throw new Error("SKILL.md lacks its name, its description or its instructions");
}
