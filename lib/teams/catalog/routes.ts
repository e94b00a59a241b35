import type { HostFacts } from "../ports.ts";
import type { Profile, Route } from "./compiled.ts";

/** Only a known fact can rule a route out. */
function whyUnfit({ provider, model, maxTokens, constraints }: Route, host: HostFacts): string | undefined {
  const facts = host.providers.get(provider);
  if (!facts) return `provider "${provider}" is not set up`;
  if (facts.models && !facts.models.includes(model)) return `provider "${provider}" does not serve model "${model}"`;
  const { minContextTokens = 0, minEffectiveOutputTokens = 0 } = constraints ?? {};
  const context = facts.contextTokens ?? Infinity;
  if (context < minContextTokens) return `a context of ${context} tokens is under the ${minContextTokens} needed`;
  const output = Math.min(maxTokens ?? Infinity, facts.maxOutputTokens ?? Infinity);
  if (output < minEffectiveOutputTokens)
    return `an output budget of ${output} tokens is under the ${minEffectiveOutputTokens} needed`;
  return undefined;
}

/** The first route not known to be unfit, and why each one before it was passed over. */
export function chooseRoute(
  profile: Profile,
  host: HostFacts,
): { route: Route | undefined; skipped: { id: string; reason: string }[] } {
  const skipped = [];
  for (const route of profile.routes) {
    const reason = whyUnfit(route, host);
    if (reason === undefined) return { route, skipped };
    skipped.push({ id: route.id, reason });
  }
  return { route: undefined, skipped };
}
