import { causeOf } from "../flow/cause.ts";
import type { Problem } from "./shapes.ts";

/** A newer server may send a code that this client has not heard of. */
export type ReceivedProblem = Omit<Problem, "code"> & { code: Problem["code"] | (string & {}) };

/** The server said no, at once or when the job ended. */
export class ApiError extends Error {
  constructor(readonly problem: ReceivedProblem) {
    super(problem.detail);
  }
}

/** No whole answer came back. The request may still have been carried out. */
export class UnreachableError extends Error {
  constructor(url: string, cause: unknown) {
    super(`cannot reach the server at ${url} (${causeOf(cause)}): check the address, and that it is running`, {
      cause,
    });
  }
}

/** Something answered, but not as the API does: a proxy's error page, say, or another program on that port. */
export class UnexpectedAnswerError extends Error {
  constructor(
    url: string,
    readonly status: number,
    fault: string,
  ) {
    super(`${url} gave an answer that is not Turnkeeper's (HTTP ${status}, ${fault}): check the address`);
  }
}

/** Trouble that may be over by the next try. While the server restarts, a proxy answers with pages of its own. */
export function isPassing(error: unknown): boolean {
  if (error instanceof ApiError) return error.problem.status >= 500 || error.problem.status === 429;
  if (error instanceof UnexpectedAnswerError) return error.status >= 500 || error.status === 429;
  return error instanceof UnreachableError;
}

export const hasCode = (error: unknown, code: Problem["code"]): error is ApiError =>
  error instanceof ApiError && error.problem.code === code;
