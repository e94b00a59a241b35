import { Input, Textarea } from "@mantine/core";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { BOOKS } from "../../../lib/campaign/files.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { useAccess, useRead } from "../api/access.ts";
import { requireAsSent } from "../api/resend.ts";
import { saveAs } from "../api/transfer.ts";
import { Action, Form } from "../kit/actions.tsx";
import { Loaded } from "../kit/loaded.tsx";
import { Chip, Row, Rows, Section } from "../kit/marks.tsx";
import { InPlay } from "../table/archived.tsx";

function Primer() {
  const { client, id, key } = useAccess();
  const [edit, setEdit] = useState<{ text: string; replaces: string }>();
  const primer = useQuery({
    queryKey: [id, endpoints.getPrimer.path, key],
    queryFn: () =>
      client.download(
        endpoints.getPrimer,
        { id },
        async (bytes) => new Uint8Array(await new Response(bytes).arrayBuffer()),
      ),
  });
  return (
    <Loaded query={primer}>
      {(bytes) => (
        <Form
          submit="Save the primer"
          done="Saved."
          keep
          beside={
            edit && (
              <Action size="sm" run={async () => setEdit(undefined)}>
                Discard my edits
              </Action>
            )
          }
          run={async ({ turnId }) => {
            if (edit) {
              const query = { turn_id: turnId, replaces: edit.replaces };
              requireAsSent(await client.call(endpoints.putPrimer, { id, query, body: new Blob([edit.text]) }));
            }
            await primer.refetch();
            setEdit(undefined);
          }}
        >
          <Textarea
            aria-label="Primer"
            minRows={6}
            value={edit?.text ?? new TextDecoder().decode(bytes)}
            onChange={({ target }) =>
              setEdit({ text: target.value, replaces: edit?.replaces ?? bytesToHex(sha256(bytes)) })
            }
          />
        </Form>
      )}
    </Loaded>
  );
}

export function Books() {
  const { client, id } = useAccess();
  return (
    <>
      <Section
        title="Books"
        about="Rules, lore and notes, as text or Markdown. The referee searches them. A book is yours alone until you share it."
      >
        <Loaded query={useRead(endpoints.listBooks, { id })}>
          {({ books }) => (
            <Rows items={books} empty="None yet.">
              {({ name: book, public: shared }) => (
                <Row
                  key={book}
                  actions={
                    <>
                      <Action run={() => client.download(endpoints.getBook, { id, book }, saveAs(book))}>
                        Download
                      </Action>
                      <InPlay>
                        {!shared && (
                          <Action
                            confirm={`The whole table can then read ${book}, and all its later versions.`}
                            run={(turn_id) =>
                              client.call(endpoints.playTurn, {
                                id,
                                body: { turn_id, declaration: "/reveal", delta: { reveal: [BOOKS + book] } },
                              })
                            }
                          >
                            Share
                          </Action>
                        )}
                        <Action
                          confirm={`Remove ${book}? An undo brings it back.`}
                          run={(turn_id) => client.call(endpoints.removeBook, { id, book, query: { turn_id } })}
                        >
                          Remove
                        </Action>
                      </InPlay>
                    </>
                  }
                >
                  {book} <Chip tone={shared ? "good" : "sealed"}>{shared ? "shared" : "yours"}</Chip>
                </Row>
              )}
            </Rows>
          )}
        </Loaded>
        <InPlay>
          <Form
            submit="Add the book"
            run={async ({ data, turnId }) => {
              const file = data.get("file");
              if (!(file instanceof File)) return;
              const query = { turn_id: turnId };
              requireAsSent(await client.call(endpoints.putBook, { id, book: file.name, query, body: file }));
            }}
          >
            <Input.Wrapper label="A file. One with a book's name replaces that book">
              <Input type="file" name="file" required variant="unstyled" />
            </Input.Wrapper>
          </Form>
        </InPlay>
      </Section>
      <Section
        title="Primer"
        about="How to run this campaign. The referee reads it every turn, and the players never do."
      >
        <Primer />
      </Section>
    </>
  );
}
