/** The API's description as a page. It loads nothing from any other host. */
import { readFile } from "node:fs/promises";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Router } from "../router.ts";

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Turnkeeper API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/docs/swagger-ui.css">
<div id="api"></div>
<script src="/docs/swagger-ui-bundle.js"></script>
<script src="/docs/start.js"></script>
</html>
`;

// Left to itself, Swagger UI shows a badge from its makers' validator.
const START = `SwaggerUIBundle({ url: "/openapi.json", dom_id: "#api", validatorUrl: null, deepLinking: true });\n`;

// People paste their tokens into this page.
const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
  "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const SWAGGER_FILES = new Map([
  ["swagger-ui.css", "text/css"],
  ["swagger-ui-bundle.js", "text/javascript"],
]);

const served = (body: string | Uint8Array, type: string) =>
  new Response(body, {
    headers: {
      "content-type": `${type}; charset=utf-8`,
      "content-security-policy": POLICY,
      "x-content-type-options": "nosniff",
      "cache-control": "max-age=3600",
    },
  });

export function docsRoutes(router: Router): void {
  router.open(endpoints.docs, async () => served(PAGE, "text/html"));

  router.open(endpoints.docsAsset, async ({ req }) => {
    const name = req.param("asset") ?? "";
    if (name === "start.js") return served(START, "text/javascript");
    const type = SWAGGER_FILES.get(name);
    if (!type) throw new Refusal("not_found", "The page has no such file. Open /docs.");
    return served(await readFile(new URL(import.meta.resolve(`swagger-ui-dist/${name}`))), type);
  });
}
