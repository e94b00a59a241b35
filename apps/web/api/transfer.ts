/** Files going up and down, with progress. */
import { Client } from "../../../lib/client/client.ts";
import type { Access } from "./session.ts";

/** `fetch` cannot say how much of an upload has gone, so the file goes by XMLHttpRequest, and straight from the disk. */
export const uploader = ({ connection }: Access, file: Blob, onProgress: (fraction: number) => void): Client =>
  new Client({
    ...connection,
    fetch: (request) =>
      request.method === "GET"
        ? fetch(request)
        : new Promise((resolve, reject) => {
            const upload = new XMLHttpRequest();
            upload.open(request.method, request.url);
            for (const [name, value] of request.headers) upload.setRequestHeader(name, value);
            upload.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
            upload.onerror = () => reject(new TypeError("the upload broke off"));
            upload.onload = () =>
              resolve(
                new Response(upload.response, {
                  status: upload.status,
                  headers: { location: upload.getResponseHeader("location") ?? "" },
                }),
              );
            upload.send(file);
          }),
  });

export const saveAs =
  (name: string, onBytes?: (count: number) => void) =>
  async (bytes: ReadableStream<Uint8Array>): Promise<void> => {
    let count = 0;
    const counted = new TransformStream<Uint8Array, Uint8Array>({
      transform(piece, next) {
        count += piece.length;
        onBytes?.(count);
        next.enqueue(piece);
      },
    });
    const href = URL.createObjectURL(
      await new Response(bytes.pipeThrough(counted), {
        headers: { "content-type": "application/octet-stream" },
      }).blob(),
    );
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
