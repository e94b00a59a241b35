/** Our own Catalog Layer. It is ordinary data: a config can replace or tombstone any entry, or the layer itself. */

const objective = { artifact: "objective", contract: "objective-v1" };

export const DEFAULT_LAYER = {
  id: "turnkeeper",
  profiles: {
    adviser: {
      description: "Helps a GM think through a ruling, a scene or a plot.",
      persona:
        "You advise the game master of a tabletop campaign. Be concrete and brief, and say where you are unsure.",
      defaultRunInBackground: false,
    },
  },
  teams: {
    council: {
      description: "Three advisers and a chair.",
      members: {
        advisers: { profile: "adviser", minParticipants: 2, maxParticipants: 3 },
        chair: { profile: "adviser" },
      },
    },
  },
  strategies: {
    "second-opinions": {
      description: "Three answers to a GM's question, made apart, and then one that weighs them.",
      team: "council",
      stages: [
        {
          kind: "fanout",
          id: "ask",
          member: "advisers",
          count: 3,
          minSuccess: 2,
          allowDegraded: true,
          prompt: "Answer the game master's question.",
          inputs: [objective],
          output: { artifact: "opinions", contract: "text" },
        },
        {
          kind: "synthesize",
          id: "weigh",
          member: "chair",
          prompt: "Give the game master one answer. Say where the opinions differ, and which you follow.",
          inputs: [{ artifact: "opinions", contract: "text", collection: true, optional: true }],
          output: { artifact: "advice", contract: "text" },
        },
      ],
      completion: { artifact: "advice", contract: "text" },
      limits: { maxAgents: 4, maxConcurrent: 3, deadlineMs: 300_000, maxOutputBytes: 262_144 },
      memberFailure: "allow-partial",
    },
  },
};
