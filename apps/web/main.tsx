import "./jitless.ts";
import "@mantine/core/styles.css";
import "@mantine/notifications/styles.css";
import "@fontsource-variable/literata";
import "@fontsource-variable/literata/wght-italic.css";
import "./styles.css";
import { MantineProvider } from "@mantine/core";
import { Notifications } from "@mantine/notifications";
import { QueryClientProvider } from "@tanstack/react-query";
import { setNonce } from "get-nonce";
import { createRoot } from "react-dom/client";
import { cache } from "./api/cache.ts";
import { App } from "./app.tsx";
import { Boundary } from "./kit/boundary.tsx";
import { theme, variables } from "./theme.ts";

const nonce = document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")?.content ?? "";
setNonce(nonce);

createRoot(document.getElementById("app") ?? document.body).render(
  <MantineProvider theme={theme} cssVariablesResolver={variables} defaultColorScheme="auto" getStyleNonce={() => nonce}>
    <QueryClientProvider client={cache}>
      <Notifications position="bottom-right" limit={2} autoClose={2500} containerWidth={320} />
      <Boundary what="This page">
        <App />
      </Boundary>
    </QueryClientProvider>
  </MantineProvider>,
);
