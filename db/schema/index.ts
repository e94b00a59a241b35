export * from "./access.ts";
export * from "./campaigns.ts";
export * from "./discord.ts";
export * from "./journals.ts";
export * from "./memory.ts";
export * from "./outlets.ts";
export * from "./webhooks.ts";
export * from "./work.ts";
