import { Button, Group } from "@mantine/core";
import { Component, type ReactNode } from "react";
import { Note } from "./marks.tsx";

/** Without one, React blanks the whole page when a part throws, or when its script cannot be fetched. */
export class Boundary extends Component<{ what: string; children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError = () => ({ failed: true });

  override render() {
    if (!this.state.failed) return this.props.children;
    return (
      <Note tone="bad" role="alert">
        <Group justify="space-between" gap="xs">
          {this.props.what} could not be shown.
          <Button size="compact-xs" variant="default" onClick={() => location.reload()}>
            Reload
          </Button>
        </Group>
      </Note>
    );
  }
}
