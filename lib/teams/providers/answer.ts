const TAGS = ["<think>", "</think>", "<thinking>", "</thinking>"];
const TAG = /<(\/?)think(?:ing)?>/i;

/** Gathers streamed text into an answer, leaving out what is between think tags however the pieces split them. */
export class Answer {
  #text = "";
  /** The tail of the stream, while it could still be the start of a tag. */
  #pending = "";
  #thinking = false;
  #sawTag = false;

  constructor(
    private readonly structured: boolean,
    private readonly onText: (text: string) => void,
  ) {}

  push(piece: string): void {
    let rest = this.#pending + piece;
    this.#pending = "";
    for (let tag = TAG.exec(rest); tag; tag = TAG.exec(rest)) {
      this.#add(rest.slice(0, tag.index));
      rest = rest.slice(tag.index + tag[0].length);
      this.#meet(tag[0], tag[1] === "/");
    }
    const start = rest.lastIndexOf("<");
    if (start >= 0 && TAGS.some((tag) => tag.startsWith(rest.slice(start).toLowerCase()))) {
      this.#pending = rest.slice(start);
      rest = rest.slice(0, start);
    }
    this.#add(rest);
  }

  end(): string {
    this.#add(this.#pending);
    return this.structured ? unfence(this.#text.trim()) : this.#text;
  }

  #meet(tag: string, closing: boolean): void {
    if (this.structured && !this.#thinking && endsInJsonString(this.#text)) {
      this.#add(tag);
      return;
    }
    // Some chat templates put the opening tag in the prompt, so all that came before a lone closing one was reasoning.
    if (closing && !this.#sawTag) this.#text = "";
    this.#sawTag = true;
    this.#thinking = !closing;
  }

  #add(piece: string): void {
    if (this.#thinking) return;
    const text = this.#text ? piece : piece.trimStart();
    if (!text) return;
    this.#text += text;
    // Prose ahead of a structured result may be reasoning whose opening tag never came.
    if (!this.structured || opensAsJson(this.#text)) this.onText(text);
  }
}

const opensAsJson = (text: string) => text.startsWith("{") || text.startsWith("`");

/** A tag inside a JSON string is data: a player may have typed it. */
function endsInJsonString(text: string): boolean {
  return opensAsJson(text) && text.replace(/\\./gs, "").split('"').length % 2 === 0;
}

function unfence(text: string): string {
  if (text.startsWith("{")) return text;
  const open = /`{3,}[a-z]*/i.exec(text);
  if (!open) return text;
  const body = text.slice(open.index + open[0].length);
  // A fence inside a JSON string has the string's closing quote after it on its line.
  const close = /`{3,}[^"`\n]*$/m.exec(body);
  return body.slice(0, close?.index).trim();
}
