import { NavLink, Stack } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { Boundary } from "./boundary.tsx";
import { Sheet } from "./page.tsx";

interface Tab {
  path: string;
  label: string;
  panel: ReactNode;
  badge?: ReactNode;
  /** What is half written, or shown only once, must outlive a look at another tab. */
  keep?: boolean;
}

interface TabbedProps {
  label: string;
  /** The route that each tab's path is under. */
  base: string;
  tab: string;
  tabs: Tab[];
  /** To other pages, after the tabs. */
  links?: ReactNode;
  /** Shown above every panel. */
  children?: ReactNode;
}

const bringIntoView = (link: HTMLElement | null) => link?.scrollIntoView({ block: "nearest", inline: "center" });

/** A page's body as panels, each with an address of its own. */
export function Tabbed({ label, base, tab, tabs, links, children }: TabbedProps) {
  const [seen, setSeen] = useState([tab]);
  if (!seen.includes(tab)) setSeen([...seen, tab]);
  return (
    <div className="tabbed">
      <nav aria-label={label}>
        {tabs.map(({ path, label, badge }) => (
          <NavLink
            key={path}
            href={`#${base}/${path}`}
            label={label}
            ref={path === tab ? bringIntoView : undefined}
            aria-current={path === tab ? "page" : undefined}
            rightSection={badge}
          />
        ))}
        {links}
      </nav>
      <Sheet>
        {children}
        {tabs.map(
          ({ path, panel, keep }) =>
            (path === tab || (keep && seen.includes(path))) && (
              <Stack key={path} display={path === tab ? undefined : "none"}>
                <Boundary what="This part of the page">{panel}</Boundary>
              </Stack>
            ),
        )}
      </Sheet>
    </div>
  );
}
