export * from "./access.ts";
export * from "./campaigns.ts";
export * from "./work.ts";
