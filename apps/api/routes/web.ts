/** The web app's files, as Vite built them. */
import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { getMimeType } from "hono/utils/mime";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Router } from "../router.ts";

const BUILT = new URL("dist/web/", import.meta.resolve("turnkeeper/package.json"));

/** The component library writes its theme as style elements, hence the nonce. No script is ever inline. */
const policy = (nonce: string) =>
  `default-src 'none'; script-src 'self'; style-src 'self' 'nonce-${nonce}'; img-src 'self'; font-src 'self'; ` +
  "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const built = (path: string): Promise<Buffer> =>
  readFile(new URL(path, BUILT)).catch(() => {
    throw new Refusal(
      "not_found",
      "The web app has no such file. Reload the page, or in a checkout run `npm run build`.",
    );
  });

export function webRoutes(router: Router): void {
  const assets = new Map<string, { plain: Buffer; packed: Buffer }>();

  router.open(endpoints.webApp, async () => {
    const nonce = randomBytes(16).toString("hex");
    return new Response((await built("index.html")).toString().replace("{nonce}", nonce), {
      headers: {
        "content-type": "text/html; charset=utf-8",
        "content-security-policy": policy(nonce),
        "cache-control": "no-store",
        "referrer-policy": "no-referrer",
        "x-content-type-options": "nosniff",
      },
    });
  });

  router.open(endpoints.webAsset, async ({ req }) => {
    const name = req.param("file")?.match(/^\w[\w.-]*$/)?.[0] ?? "";
    let asset = assets.get(name);
    if (!asset) {
      const plain = await built(`assets/${name}`);
      asset = { plain, packed: await promisify(gzip)(plain) };
      assets.set(name, asset);
    }
    const packs = /\bgzip\b/.test(req.header("accept-encoding") ?? "");
    return new Response(packs ? asset.packed : asset.plain, {
      headers: {
        "content-type": getMimeType(name) ?? "application/octet-stream",
        // Each name holds its content's hash.
        "cache-control": "public, max-age=31536000, immutable",
        "x-content-type-options": "nosniff",
        vary: "accept-encoding",
        ...(packs && { "content-encoding": "gzip" }),
      },
    });
  });
}
