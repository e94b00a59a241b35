/** A browser's cookie, and the check that a request which carries it came from our own page. */
import { parse, serialize } from "hono/utils/cookie";
import { Refusal } from "../../lib/campaign/refusal.ts";
import { SESSION_HEADER } from "../../lib/client/web-endpoints.ts";

export type HeaderOf = (name: string) => string | undefined;

export class SessionCookie {
  /** Cookies ignore ports, so two servers on one host need two names. */
  constructor(private readonly name: string) {}

  read(header: HeaderOf): string | undefined {
    // SameSite does not tell our origin from another on the same site, and this does.
    const site = header("sec-fetch-site") ?? "same-origin";
    if (header(SESSION_HEADER) === undefined || site !== "same-origin")
      throw new Refusal(
        "forbidden",
        "A session is for this server's own pages, which send the header Turnkeeper-Session.",
      );
    return parse(header("cookie") ?? "", this.name)[this.name];
  }

  write(value: string, seconds: number, secure: boolean): Record<string, string> {
    return {
      "set-cookie": serialize(this.name, value, {
        path: "/",
        httpOnly: true,
        sameSite: "Strict",
        secure,
        maxAge: seconds,
      }),
    };
  }
}
