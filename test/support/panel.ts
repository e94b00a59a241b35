const objective = { artifact: "objective", contract: "objective-v1" };
const opinions = { artifact: "opinions", contract: "text", collection: true, optional: true };

/** A config whose one Strategy has a stage of each kind. Each stage's prompt is its own name in capitals. */
export const PANEL = {
  configVersion: 2,
  enableStrategies: true,
  profiles: {
    sage: { description: "Answers.", persona: "Be wise.", defaultRunInBackground: false },
    critic: { description: "Reviews.", result: "review-v1", defaultRunInBackground: false },
  },
  teams: {
    bench: {
      description: "Three sages, a critic and a chair.",
      members: {
        sages: { profile: "sage", maxParticipants: 3 },
        critic: { profile: "critic" },
        chair: { profile: "sage" },
      },
    },
  },
  strategies: {
    panel: {
      description: "Ask, review, weigh.",
      team: "bench",
      stages: [
        {
          kind: "fanout",
          id: "ask",
          member: "sages",
          count: 3,
          minSuccess: 2,
          allowDegraded: true,
          prompt: "ASK",
          inputs: [objective],
          output: { artifact: "opinions", contract: "text" },
        },
        {
          kind: "delegate",
          id: "review",
          member: "critic",
          prompt: "REVIEW",
          inputs: [opinions],
          output: { artifact: "review", contract: "review-v1" },
        },
        {
          kind: "synthesize",
          id: "weigh",
          member: "chair",
          prompt: "WEIGH",
          inputs: [opinions, { artifact: "review", contract: "review-v1" }],
          output: { artifact: "answer", contract: "text" },
        },
      ],
      completion: { artifact: "answer", contract: "text" },
      limits: { maxAgents: 8, maxConcurrent: 3, deadlineMs: 60_000, maxOutputBytes: 4096 },
      memberFailure: "allow-partial",
    },
  },
};

export const BLOCK = { verdict: "block", summary: "No.", findings: [], verification: [] };
