import { Text } from "@mantine/core";
import { useInfiniteQuery } from "@tanstack/react-query";
import { field } from "../../../lib/campaign/json.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { rowText } from "../../../lib/telling/changes.ts";
import { itemsOf, plain } from "../../../lib/telling/text.ts";
import { timeText } from "../../../lib/telling/views.ts";
import { useAccess, useRead } from "../api/access.ts";
import { saveAs } from "../api/transfer.ts";
import { Action } from "../kit/actions.tsx";
import { Loaded } from "../kit/loaded.tsx";
import { Faint, Row, Rows } from "../kit/marks.tsx";
import { Prose } from "../kit/prose.tsx";
import { Part } from "./part.tsx";

const FIRST_PAGE: { cursor?: string } = {};

function Chronicle({ name, list, text }: { name: "timeline" | "recap"; list: string; text: string }) {
  const { client, id, key } = useAccess();
  const { data, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: [id, name, key],
    queryFn: ({ pageParam }) => client.call(endpoints.runCommand, { id, name, query: { limit: 10, ...pageParam } }),
    initialPageParam: FIRST_PAGE,
    getNextPageParam: ({ cursor }) => (cursor ? { cursor } : undefined),
  });
  return (
    <>
      <Rows items={data?.pages.flatMap(({ content }) => itemsOf(content, list).reverse()) ?? []} empty="Nothing yet.">
        {(item, place) => (
          <div key={place}>
            <Faint>{timeText(field(item, "campaign_time"))}</Faint>
            <Text ff="var(--book)" size="sm">
              {plain(field(item, text))}
            </Text>
          </div>
        )}
      </Rows>
      {hasNextPage && <Action run={() => fetchNextPage()}>Earlier</Action>}
    </>
  );
}

export function Story() {
  return (
    <>
      <Part title="The Story So Far">
        <Loaded query={useRead(endpoints.getStory, { id: useAccess().id })}>
          {({ text }) => {
            const story = text
              .replace(/^# Story So Far\s*/, "")
              .replace(/<!--.*?-->/gs, "")
              .trim();
            return story ? <Prose text={story} /> : <Faint>It has not been written up yet.</Faint>;
          }}
        </Loaded>
      </Part>
      <Part title="Timeline, latest first">
        <Chronicle name="timeline" list="events" text="summary" />
      </Part>
      <Part title="Recap, latest first">
        <Chronicle name="recap" list="entries" text="text" />
      </Part>
    </>
  );
}

export function Notes() {
  const { client, id } = useAccess();
  const books = useRead(endpoints.listBooks, { id }).data?.books ?? [];
  return (
    <Loaded query={useRead(endpoints.listSecrets, { id })}>
      {({ whispers, revealed }) => (
        <>
          <Part title="Whispered to you">
            <Rows items={whispers.toReversed()} empty="Nothing.">
              {({ opened }, place) => (
                <Text key={place} size="sm">
                  {rowText(opened)}
                </Text>
              )}
            </Rows>
          </Part>
          <Part title="Secrets that have come out">
            <Rows items={revealed} empty="None yet.">
              {(row) => (
                <Text key={row.id} size="sm">
                  {rowText(row)}
                </Text>
              )}
            </Rows>
          </Part>
          <Part title="Books">
            <Rows items={books} empty="The GM has shared none.">
              {({ name }) => (
                <Row
                  key={name}
                  actions={
                    <Action run={() => client.download(endpoints.getBook, { id, book: name }, saveAs(name))}>
                      Download
                    </Action>
                  }
                >
                  {name}
                </Row>
              )}
            </Rows>
          </Part>
        </>
      )}
    </Loaded>
  );
}
