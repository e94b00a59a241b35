import { survey } from "../../lib/store/backups.ts";
import { messageOf } from "./output.ts";

/** The first contact with a database that is to be backed up or restored. The driver's errors do not say which it is. */
export const surveyOf = (url: string, whose: string): ReturnType<typeof survey> =>
  survey(url).catch((error: unknown) => {
    // A name with several addresses, such as localhost, fails with an error for each and no message of its own.
    const cause = error instanceof AggregateError ? error.errors[0] : error;
    throw new Error(`cannot use the database of ${whose}: ${messageOf(cause)}`);
  });
