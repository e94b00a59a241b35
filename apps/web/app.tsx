import { useHash } from "@mantine/hooks";
import { lazy, Suspense, useEffect, useState } from "react";
import { Redirect, Route, Router, Switch } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import { useGrants } from "./api/session.ts";
import { Arrival, type Code } from "./door/arrival.tsx";
import { AtCampaign } from "./door/at-campaign.tsx";
import { Home } from "./door/home.tsx";
import { Loaded, Waiting } from "./kit/loaded.tsx";
import { TablePage } from "./table/table-page.tsx";

const ScreenPage = lazy(() => import("./screen/screen-page.tsx"));
const ConsolePage = lazy(() => import("./console/console-page.tsx"));
const GroupPage = lazy(() => import("./group/group-page.tsx"));
const ProofPage = lazy(() => import("./table/proof-page.tsx"));

/** A link's code is taken out of the address and the history before anything else happens. */
function useArrival(): [Code | undefined, () => void] {
  const [code, setCode] = useState<Code>();
  const [hash] = useHash({ getInitialValueInEffect: false });
  const [, kind, value = ""] = hash.match(/^#(invite|link)=([\w-]+)/) ?? [];
  useEffect(() => {
    if (kind !== "invite" && kind !== "link") return;
    setCode({ kind, value });
    location.replace("#/");
  }, [kind, value]);
  return [kind === "invite" || kind === "link" ? { kind, value } : code, () => setCode(undefined)];
}

export function App() {
  const [code, arrived] = useArrival();
  const session = useGrants();
  if (code) return <Arrival key={code.value} code={code} onDone={arrived} />;
  return (
    <Loaded query={session}>
      {({ grants }) => (
        <Router hook={useHashLocation}>
          <Suspense fallback={<Waiting />}>
            <Switch>
              <Route path="/">{() => <Home grants={grants} />}</Route>
              <Route path="/console/:tab?">{({ tab }) => <ConsolePage grants={grants} tab={tab} />}</Route>
              <Route path="/group/:id/:tab?">
                {({ id, tab }) => <GroupPage key={id} grants={grants} id={id} tab={tab} />}
              </Route>
              <Route path="/table/:id/:seat?">
                {({ id, seat }) => (
                  <AtCampaign key={id + seat} grants={grants} id={id}>
                    {(here) => <TablePage grants={here} id={id} seeAs={seat} />}
                  </AtCampaign>
                )}
              </Route>
              <Route path="/proof/:id">
                {({ id }) => (
                  <AtCampaign key={id} grants={grants} id={id}>
                    {(here) => <ProofPage grants={here} id={id} />}
                  </AtCampaign>
                )}
              </Route>
              <Route path="/screen/:id/:tab?">
                {({ id, tab }) => (
                  <AtCampaign key={id} grants={grants} id={id}>
                    {(here) => <ScreenPage grants={here} id={id} tab={tab} />}
                  </AtCampaign>
                )}
              </Route>
              <Redirect to="/" replace />
            </Switch>
          </Suspense>
        </Router>
      )}
    </Loaded>
  );
}
