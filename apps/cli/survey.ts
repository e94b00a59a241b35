import { causeOf } from "../../lib/flow/cause.ts";
import { survey } from "../../lib/store/backups.ts";
import { withConnection } from "../../lib/store/database.ts";

/** The first contact with a database that is to be backed up or restored. The driver's errors do not say which it is. */
export const surveyOf = (url: string, whose: string): ReturnType<typeof survey> =>
  withConnection(url, survey).catch((error: unknown) => {
    throw new Error(`cannot use the database of ${whose}: ${causeOf(error)}`);
  });
