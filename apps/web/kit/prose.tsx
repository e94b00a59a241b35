import type { ReactNode } from "react";
import Markdown, { type Components } from "react-markdown";

const Heading = ({ children }: { children?: ReactNode }) => (
  <p>
    <strong>{children}</strong>
  </p>
);

/** Raw HTML is shown as text, which is the library's default. Nobody's text can fetch anything, or pass for a heading of ours. */
const COMPONENTS: Components = {
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, Heading])),
  img: ({ alt }) => alt,
  // The address is written out, so a link cannot hide where it leads.
  a: ({ href = "", children }) =>
    /^https?:\/\//i.test(href) ? (
      <>
        {children !== href && <>{children} </>}
        <a href={href} target="_blank" rel="noopener noreferrer nofollow">
          {href}
        </a>
      </>
    ) : (
      children
    ),
};

/** Such text can take the parser many seconds, or all of its stack. */
const isTangled = (text: string): boolean =>
  /^(?:[ \t]*(?:[>*+-]|\d+[.)])){12}|^[ \t]{48}/m.test(text) || (text.match(/[*_[\]`]/g)?.length ?? 0) > 2000;

export const Prose = ({ text }: { text: string }) => (
  <div className="prose" dir="auto">
    {isTangled(text) ? <p>{text}</p> : <Markdown components={COMPONENTS}>{text}</Markdown>}
  </div>
);
