// Only this file's own loopback servers are ever called. Other addresses go through the pure checks alone.
import { expect, onTestFinished, test } from "vitest";
import { startReceiver } from "../../test/support/receiver.ts";
import { readSettings } from "../server/settings.ts";
import { isPublicAddress, objectionTo } from "./addresses.ts";
import { checkedLookup, Forbidden, guardedFetch, resolveWith } from "./outbound.ts";

const hosts = (list) => readSettings({ TURNKEEPER_ALLOWED_HOSTS: list }).allowedHosts;
const words = (text) => text.trim().split(/\s+/);
const toLoopback = async () => ["127.0.0.1"];

async function receive(answer = undefined) {
  const receiver = await startReceiver(answer);
  onTestFinished(receiver.stop);
  return receiver;
}

test("only public unicast addresses pass", () => {
  const refused = words(`
    0.0.0.0 127.0.0.1 127.255.0.9 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1
    192.0.0.8 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fc00::1 fd12::1 fec0::1 ff02::1 2001:db8::1
    ::ffff:127.0.0.1 ::ffff:a00:1 ::7f00:1 ::ffff:0:a00:1 64:ff9b::7f00:1 64:ff9b::a9fe:101 64:ff9b:1::1 2002:7f00:1::
    2001::1 4000::1 010.0.0.1 134744072 example.com`);
  expect(refused.filter(isPublicAddress)).toEqual([]);
  const passed = words("8.8.8.8 172.32.0.1 100.128.0.1 2606:4700::1111 64:ff9b::808:808");
  expect(passed.filter(isPublicAddress)).toEqual(passed);
});

test("a URL is judged by what it means, however it is spelled", () => {
  const refused = words(`
    http://2130706433 http://0x7f.1 http://0177.0.0.1 http://127.1 http://127.0.0.1. http://①②⑦.0.0.1 http://%31%32%37.0.0.1
    http://0 http://[::1] http://[::ffff:10.0.0.1] http://LOCALHOST http://localhost. http://a.localhost https://10.0.0.1
    ftp://example.com file:///a data:,a https://me@example.com https://:word@example.com`);
  expect(refused.filter((url) => !objectionTo(new URL(url), []))).toEqual([]);
  for (const url of words("https://example.com/a http://8.8.8.8:81 https://[2606:4700::1111] https://notlocalhost"))
    expect(objectionTo(new URL(url), [])).toBeUndefined();
});

test("the operator exempts a host, or one port of it", () => {
  const allowed = hosts("LocalHost:80, 10.0.0.1,[::1]:443,");
  const passes = (url) => !objectionTo(new URL(url), allowed);
  expect(words("http://localhost http://10.0.0.1:9 https://[::1]").every(passes)).toBe(true);
  expect(
    words("https://localhost http://a.localhost http://10.0.0.2 http://[::1] ftp://10.0.0.1").filter(passes),
  ).toEqual([]);
  for (const entry of words("http://a a/b *.a a:99999 ::1"))
    expect(() => hosts(entry)).toThrow(/TURNKEEPER_ALLOWED_HOSTS.*host:port/);
});

test("one private address among a name's answers refuses it", async () => {
  const look = (v4, v6, all = true) => {
    const answer = (found) => async () => found ?? Promise.reject(new Error("no data"));
    const lookup = checkedLookup(resolveWith({ resolve4: answer(v4), resolve6: answer(v6) }), false);
    return new Promise((done) => lookup("hook.test", { all }, (error, ...found) => done(error ?? found)));
  };
  expect(await look(["8.8.8.8"], undefined)).toEqual([[{ address: "8.8.8.8", family: 4 }]]);
  expect(await look(undefined, ["2606:4700::1111"], false)).toEqual(["2606:4700::1111", 6]);
  expect(await look(["8.8.8.8", "10.0.0.1"], [])).toBeInstanceOf(Forbidden);
  expect(await look(["8.8.8.8"], ["fe80::1"], false)).toBeInstanceOf(Forbidden);
  expect(await look(undefined, undefined)).toMatchObject({ code: "ENOTFOUND" });
});

test("no connection is made to loopback, by name or by number, unless it is allowed", async () => {
  const [ours, other] = [await receive(), await receive()];
  const fetch = guardedFetch(hosts(`hook.test:${ours.port}`), toLoopback);
  for (const url of [ours.url, `http://else.test:${ours.port}`, `https://else.test:${ours.port}`])
    await expect(fetch(url)).rejects.toThrow(Forbidden);
  expect(ours.connections).toBe(0);
  expect((await fetch(`http://hook.test:${ours.port}`)).status).toBe(204);
  await expect(fetch(`http://hook.test:${other.port}`)).rejects.toThrow(Forbidden);
  expect(other.connections).toBe(0);
});

test("a redirect is not followed, even between allowed hosts", async () => {
  const beyond = await receive();
  const first = await receive(() => [307, { location: beyond.url }]);
  expect((await guardedFetch(hosts("127.0.0.1"), toLoopback)(first.url)).status).toBe(307);
  expect(beyond.connections).toBe(0);
});
