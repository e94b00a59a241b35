import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { ReadableStream } from "node:stream/web";
import { BOOKS, isBook, PRIMER } from "../../../lib/campaign/files.ts";
import { quote, Refusal } from "../../../lib/campaign/refusal.ts";
import { sees } from "../../../lib/campaign/view.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { checkBookName } from "../../../lib/package/members.ts";
import type { Services } from "../../../lib/server/services.ts";
import { readBlob, writeBlob } from "../../../lib/store/blobs.ts";
import { fileDigests } from "../../../lib/store/files.ts";
import { rowsOfKinds } from "../../../lib/store/rows.ts";
import { readBytes } from "../body.ts";
import type { Call } from "../call.ts";
import { viewerOf } from "../caller.ts";
import type { Playing, Sender } from "../playing.ts";
import { download } from "../responses.ts";
import type { Router } from "../router.ts";

const TEXT_FILE = /\.(md|markdown|txt|json)$/i;

export function bookRoutes(router: Router, { db: { queries }, limits }: Services, playing: Playing): void {
  async function booksFor({ campaignId, caller }: Sender) {
    const rows = await rowsOfKinds(queries, campaignId, ["file"]);
    return rows.flatMap((row) =>
      row.kind === "file" && isBook(row.id) && sees(viewerOf(caller), row)
        ? [{ name: row.id.slice(BOOKS.length), sha256: row.body.sha256, public: !row.sealed }]
        : [],
    );
  }

  function send(campaignId: string, sha256: string | undefined): Response {
    if (!sha256) throw new Refusal("not_found", "There is no such book for this token. GET …/books lists them.");
    return download(ReadableStream.from(readBlob(queries, campaignId, sha256)), "application/octet-stream");
  }

  /** The bytes go in first, under their digest, and the transaction then says which file they are. */
  async function write(
    call: Call<typeof endpoints.putBook | typeof endpoints.putPrimer>,
    path: string,
    declaration: string,
  ) {
    const { turn_id, replaces } = call.query();
    const bytes = await readBytes(call.incoming, limits.bookBytes);
    // It would be stored whole, but searched and quoted with its accents lost, or not at all.
    if (TEXT_FILE.test(path) && !isUtf8(bytes))
      throw new Refusal("invalid_request", `${quote(path)} is not UTF-8. Save it as UTF-8 and send it again.`);
    const sha256 = createHash("sha256").update(bytes).digest("hex");
    if (replaces && ![replaces, sha256].includes((await fileDigests(queries, call.campaignId)).get(path) ?? ""))
      throw new Refusal(
        "stale_head",
        "That file has changed since you read it. Read it again, and make your change anew.",
      );
    await call.requireRoom(bytes.length);
    await queries.transaction((tx) => writeBlob(tx, call.campaignId, sha256, [bytes]));
    return playing.errand(call, turn_id, declaration, { files: [{ path, sha256 }] });
  }

  router.on(endpoints.listBooks, async (call) => ({ books: await booksFor(call) }));

  router.on(endpoints.getBook, async (call) =>
    send(call.campaignId, (await booksFor(call)).find(({ name }) => name === call.param("book"))?.sha256),
  );

  router.on(endpoints.putBook, async (call) => {
    const book = call.param("book");
    const names = (await booksFor(call)).map(({ name }) => name);
    const fault = names.includes(book) ? undefined : checkBookName(book);
    if (fault) throw new Refusal("invalid_request", `A book cannot be named ${quote(book)}: ${fault}.`);
    return write(call, BOOKS + book, "/book");
  });

  router.on(endpoints.removeBook, (call) =>
    playing.errand(call, call.query().turn_id, "/book", {
      files: [{ path: BOOKS + call.param("book"), sha256: null }],
    }),
  );

  router.on(endpoints.getPrimer, async ({ campaignId }) =>
    send(campaignId, (await fileDigests(queries, campaignId)).get(PRIMER)),
  );

  router.on(endpoints.putPrimer, (call) => write(call, PRIMER, "/primer"));
}
