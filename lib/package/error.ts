/** A package that cannot be taken. The message names the cause and the way out. */
export class PackageError extends Error {
  override name = "PackageError";
}

export const RESTORE = "Restore it from a checkpoint, or export the campaign again.";

const MAX_NAME_SHOWN = 200;
const MAX_NAMES_SHOWN = 10;

/** Names from a package are untrusted: quote them, escape control characters and keep the message short. */
export function quoteNames(...names: string[]): string {
  const shown = names
    .slice(0, MAX_NAMES_SHOWN)
    .map((name) => JSON.stringify(name.length > MAX_NAME_SHOWN ? `${name.slice(0, MAX_NAME_SHOWN)}…` : name))
    .join(", ");
  return names.length > MAX_NAMES_SHOWN ? `${shown} and ${names.length - MAX_NAMES_SHOWN} more` : shown;
}
