/** `npm run bench [PART…]`: the product through HTTP, with auth, all rules and fsync on. Each part has a fresh server. */
import { availableParallelism, cpus } from "node:os";
import { cost } from "./cost.ts";
import { length, world } from "./flatness.ts";
import { flood, idle, models } from "./neighbours.ts";
import { packages } from "./packages.ts";
import { withServer } from "./server.ts";
import { throughput } from "./throughput.ts";

const PARTS = new Map([
  ...Object.entries({ throughput, length, world, flood, packages, idle }).map(
    ([name, part]) => [name, () => withServer(part)] as const,
  ),
  ["models", models],
  ["cost", cost],
]);

console.log(`${availableParallelism()} cores (${cpus()[0]?.model}), Node ${process.versions.node}`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : PARTS.keys()) {
  const part = PARTS.get(name);
  if (!part) throw new Error(`There is no part ${name}. Choose from: ${[...PARTS.keys()].join(", ")}`);
  console.log(`\n${name}`);
  await part();
}
