import { notifications } from "@mantine/notifications";
import { AnyProblem } from "../../../lib/client/transport.ts";

/** The client sits out a 429 and sends the request again, so without this the page would only seem to hang. */
export async function fetchAndWarn(request: Request): Promise<Response> {
  const response = await fetch(request);
  if (response.status !== 429) return response;
  // A proxy's own 429 need not be JSON.
  const problem = AnyProblem.safeParse(
    await response
      .clone()
      .json()
      .catch(() => null),
  ).data;
  if (problem?.code === "rate_limited") {
    const seconds = Math.max(5, Number(response.headers.get("retry-after")) || 0);
    notifications.show({ id: problem.code, message: problem.detail, color: "red", autoClose: seconds * 1000 });
  }
  return response;
}
