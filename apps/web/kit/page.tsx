import {
  ActionIcon,
  Anchor,
  Container,
  Menu,
  Stack,
  Text,
  Title,
  useComputedColorScheme,
  useMantineColorScheme,
} from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { Menu as MenuIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Grant } from "../../../lib/client/web-endpoints.ts";
import { AS_GM, grantAt, ownersIn, signOut } from "../api/session.ts";
import mark from "../mark.svg";

interface PageProps {
  title: string;
  grants: Grant[];
  /** The campaign whose pages the menu leads to. */
  id?: string;
  tools?: ReactNode;
  children: ReactNode;
}

function Ways({ grants, id }: Pick<PageProps, "grants" | "id">) {
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === "dark" ? "light" : "dark";
  const ways = [
    id && ["The table", `/table/${id}`],
    id && grantAt(grants, id, ...AS_GM) && ["GM's screen", `/screen/${id}`],
    id && ["Check the record", `/proof/${id}`],
    ["All my tables", "/"],
    ...ownersIn(grants).map(({ title, group }) => [`Group: ${title}`, `/group/${group}`]),
    grantAt(grants, null, "operator") && ["Operator's console", "/console"],
  ].filter((way) => Array.isArray(way));
  return (
    <Menu position="bottom-end" width={220} withInitialFocusPlaceholder={false} withinPortal={false}>
      <Menu.Target>
        <ActionIcon variant="default" size="lg" aria-label="Menu">
          <MenuIcon size={18} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {ways.map(([label, path]) => (
          <Menu.Item key={path} component="a" href={`#${path}`}>
            <Text span inherit lineClamp={2}>
              {label}
            </Text>
          </Menu.Item>
        ))}
        <Menu.Divider />
        <Menu.Item onClick={() => setColorScheme(other)}>Use {other} colours</Menu.Item>
        {grants.length > 0 && <Menu.Item onClick={signOut}>Sign out</Menu.Item>}
      </Menu.Dropdown>
    </Menu>
  );
}

export function Page({ title, grants, id, tools, children }: PageProps) {
  useDocumentTitle(title);
  return (
    <div className="page">
      <header className="masthead">
        <img src={mark} alt="" width={28} height={28} />
        <Title order={1} size="1.15rem" flex={1} lineClamp={1} dir="auto">
          {title}
        </Title>
        {tools}
        <Ways grants={grants} id={id} />
      </header>
      {children}
    </div>
  );
}

/** A page's body as one column that scrolls. */
export const Sheet = ({ size = 820, children }: { size?: number; children: ReactNode }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be within the keyboard's reach
  <main className="scrolls" tabIndex={0}>
    <Container size={size} py="lg">
      <Stack>{children}</Stack>
    </Container>
  </main>
);

export const NotYours = ({ grants }: { grants: Grant[] }) => (
  <Page title="Turnkeeper" grants={grants}>
    <Sheet>
      <Text>
        This browser is not signed in for that page, or its access has been revoked. Ask for an invite, or go to{" "}
        <Anchor href="#/">your tables</Anchor>.
      </Text>
    </Sheet>
  </Page>
);
