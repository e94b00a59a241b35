import { defineConfig } from "vitest/config";

const common = { globalSetup: "test/support/global-setup.ts", testTimeout: 60_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...common,
          name: "own",
          include: ["{apps,infra,lib,test}/**/*.test.ts"],
          exclude: ["test/shared", "test/browser"],
        },
      },
      { test: { ...common, name: "browser", include: ["test/browser/**/*.test.ts"], testTimeout: 120_000 } },
      { test: { ...common, name: "shared", include: ["test/shared/**/*.test.ts"] } },
    ],
  },
});
