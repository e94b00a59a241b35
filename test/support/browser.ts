import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterEach, expect } from "vitest";

const SIZES = { wide: { width: 1280, height: 800 }, narrow: { width: 375, height: 720 } };

export const launch = () =>
  chromium.launch({
    executablePath:
      process.env.CHROMIUM ??
      execFileSync("sh", ["-c", "command -v chromium || command -v chromium-browser"]).toString().trim(),
  });

/** Somebody with a browser of their own. It keeps all that the server sends it, streams too, and all that goes wrong in it. */
export async function openVisitor(browser, url, size = "wide") {
  const context = await browser.newContext({ viewport: SIZES[size], reducedMotion: "reduce" });
  const page = await context.newPage();
  page.setDefaultTimeout(20_000);
  const visitor = { page, context, heard: "", faults: [], urls: [] };
  await context.exposeFunction("overhear", (text) => {
    visitor.heard += text;
  });
  await context.addInitScript(() => {
    const real = fetch;
    globalThis.fetch = async (...args) => {
      const response = await real(...args);
      const copy = response.clone().body?.pipeThrough(new TextDecoderStream());
      copy?.pipeTo(new WritableStream({ write: (text) => globalThis.overhear(text) })).catch(() => {});
      return response;
    };
    addEventListener("securitypolicyviolation", (event) =>
      console.error(`CSP: ${event.violatedDirective} ${event.blockedURI}`),
    );
  });
  page.on("request", (request) => visitor.urls.push(request.url()));
  page.on("pageerror", (error) => visitor.faults.push(error.message));
  page.on("dialog", (dialog) => visitor.faults.push(`a dialog: ${dialog.message()}`));
  page.on(
    "console",
    (message) =>
      message.type() === "error" &&
      !message.text().startsWith("Failed to load resource") &&
      visitor.faults.push(message.text()),
  );
  await page.goto(url);

  const visible = (locator) => locator.filter({ visible: true });
  return Object.assign(visitor, {
    click: (name, within = page) =>
      visible(
        within
          .getByRole("button", { name, exact: true })
          .or(within.getByRole("link", { name, exact: true }))
          .or(within.getByRole("tab", { name })),
      )
        .first()
        .click(),
    fill: (label, text, within = page) => visible(within.getByLabel(label)).last().fill(text),
    choose: (label, option, within = page) =>
      visible(within.getByRole("combobox", { name: label }))
        .last()
        .selectOption({ label: option }),
    sees: (text, within = page) => visible(within.getByText(text)).first().waitFor(),
    loses: (text) => visible(page.getByText(text)).first().waitFor({ state: "detached" }),
    async turnTo(name) {
      const link = page.getByRole("navigation").getByRole("link", { name: new RegExp(`^${name}`) });
      await link.click();
      await link.and(page.locator("[aria-current]")).waitFor();
    },
    async addChange(name, within = page) {
      await visitor.click("Add a change", within);
      await page.getByRole("menuitem", { name }).click();
      await page.getByRole("menu").waitFor({ state: "detached" });
    },
    async menu(name) {
      await page.getByRole("button", { name: "Menu" }).click();
      await page.getByRole("menuitem", { name }).click();
    },
    /** Checks the view in light on a wide screen and in dark on a phone. SCREENSHOTS names a folder to keep them in. */
    async inspect(name) {
      for (const [shape, colorScheme] of [
        ["wide", "light"],
        ["narrow", "dark"],
      ]) {
        await page.setViewportSize(SIZES[shape]);
        await page.emulateMedia({ colorScheme });
        await page.evaluate(axe.source);
        // A colour that is still fading in has no contrast to speak of.
        await expect
          .poll(() => page.evaluate(findFaults), { message: `${name}, ${shape}`, timeout: 10_000 })
          .toEqual([]);
        if (!process.env.SCREENSHOTS) continue;
        mkdirSync(process.env.SCREENSHOTS, { recursive: true });
        await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${shape}.png`) });
      }
      await page.setViewportSize(SIZES[size]);
    },
  });
}

/** Gives a way to open visitors. Each leaves when its test ends, and must have met no fault, and put no token in an address. */
export function visiting(place) {
  const visitors = [];
  afterEach(async () => {
    const left = visitors.splice(0);
    await Promise.all(left.map(({ context }) => context.close()));
    expect(left.flatMap(({ faults }) => faults)).toEqual([]);
    const isStray = (url) => !url.startsWith(place().server.url) || /tk_|tks_/.test(url);
    expect(left.flatMap(({ urls }) => urls).filter(isStray)).toEqual([]);
  });
  return async (url, size = undefined) => {
    const visitor = await openVisitor(place().browser, url, size);
    visitors.push(visitor);
    return visitor;
  };
}

export async function act({ page }, words) {
  await page.getByLabel("What do you do?").fill(words);
  await page.keyboard.press("Enter");
}

export async function downloaded(visitor, button) {
  const [download] = await Promise.all([visitor.page.waitForEvent("download"), visitor.click(button)]);
  return readFileSync(await download.path());
}

async function findFaults() {
  const { violations } = await globalThis.axe.run({
    preload: false,
    runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"],
  });
  const tooWide = [...document.querySelectorAll("html, .scrolls")].filter((one) => one.scrollWidth > one.clientWidth);
  return [
    ...violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`),
    ),
    ...tooWide.map((one) => `scrolls sideways: ${one.className}`),
  ];
}
