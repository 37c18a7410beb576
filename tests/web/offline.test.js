// The web app manifest, and practice with no connection through the service worker.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import {
  isPacManPixel,
  isServiceWorkerActive,
  openPage,
  startServer,
  waitForText,
  waitUntil,
} from "./support.js";

const PAGE_OPTIONS = { serviceWorkers: "allow", expectedErrors: /Failed to load/ };

/**
 * An HTTP proxy with the path prefix /paku. It replaces the assets' hash with `version`, so changing
 * that simulates an upgrade. In the `state` "offline" it drops connections, and in "down" it
 * responds with status 502. `paths` lists the requests that it has forwarded.
 */
async function startVersioningProxy(t, server) {
  const [assetsPath] = /files\/\w+\//.exec(await (await fetch(server.url)).text());
  const proxy = { state: "online", version: "v1", paths: [] };
  const httpServer = createServer(async (request, response) => {
    if (proxy.state === "offline") return request.socket.destroy();
    if (proxy.state === "down") return response.writeHead(502).end();
    const versionPath = `files/${proxy.version}/`;
    const path = request.url.replace(/^\/paku\//, "").replace(versionPath, assetsPath);
    proxy.paths.push(path);
    try {
      const upstream = await fetch(`${server.url}/${path}`);
      const body = Buffer.from(await upstream.arrayBuffer()).toString("latin1");
      const headers = new Headers(upstream.headers);
      ["content-encoding", "content-length", "etag"].forEach((name) => headers.delete(name));
      response.writeHead(upstream.status, Object.fromEntries(headers));
      response.end(body.replaceAll(assetsPath, versionPath), "latin1");
    } catch {
      request.socket.destroy();
    }
  });
  await once(httpServer.listen(0, "127.0.0.1"), "listening");
  t.after(() => httpServer.close().closeAllConnections());
  proxy.url = `http://127.0.0.1:${httpServer.address().port}/paku/`;
  return proxy;
}

async function openInstalledSite(t, server) {
  const proxy = await startVersioningProxy(t, server);
  const page = await openPage(t, `${proxy.url}play`, PAGE_OPTIONS);
  await waitUntil("the service worker", () => page.evaluate(isServiceWorkerActive));
  return { proxy, page };
}

const getScriptUrl = (page) => page.evaluate(() => document.querySelector("script").src);

test("manifest_under_path_prefix_is_valid_and_has_its_icons", async (t) => {
  const proxy = await startVersioningProxy(t, await startServer(t));
  const page = await openPage(t, `${proxy.url}top`);
  const session = await page.context().newCDPSession(page);
  const { errors, manifest } = await session.send("Page.getAppManifest");

  assert.deepEqual(errors, []);
  assert.deepEqual([manifest.startUrl, manifest.scope], [proxy.url, proxy.url]);
  const touchIconUrl = await page.locator("[rel=apple-touch-icon]").evaluate(({ href }) => href);
  const iconWidths = [];
  for (const url of [touchIconUrl, ...manifest.icons.map((icon) => icon.url)]) {
    iconWidths.push(Buffer.from(await (await fetch(url)).arrayBuffer()).readUInt32BE(16));
  }
  assert.deepEqual(iconWidths, [192, 192, 512]);
  await page.closeAndCheckErrors();
});

test("offline_copy_runs_practice_and_never_contacts_server", async (t) => {
  const server = await startServer(t);
  const { proxy, page } = await openInstalledSite(t, server);
  const session = await page.context().newCDPSession(page);
  await session.send("Network.clearBrowserCache");
  proxy.state = "offline";
  await page.goto(proxy.url);
  await waitForText(page, "#description", "will be ranked");

  let socketCount = 0;
  page.on("websocket", () => socketCount++);
  Object.assign(proxy, { state: "online", version: "v2", paths: [] });
  await page.getByLabel("Your name").fill("traveler");
  await page.keyboard.press("Enter");
  await waitForText(page, "#form-error", "opened with no connection");
  await page.getByRole("button", { name: "Practice", exact: true }).click();
  await waitForText(page, "#dialog", "to start");
  await page.keyboard.down("ArrowRight");
  await waitUntil("Pac-Man at the right wall", () => isPacManPixel(page, "#game-canvas", 169, 212));
  assert.deepEqual([socketCount, proxy.paths.filter((path) => path.startsWith("api/"))], [0, []]);

  await page.keyboard.press("Escape");
  page.on("dialog", (dialog) => dialog.accept());
  await page.getByRole("link", { name: "Reconnect" }).click();
  await waitForText(page, "#empty-state", "Nobody is playing");
  assert.match(await getScriptUrl(page), /files\/v2\/home\.js$/);
  await page.closeAndCheckErrors();
});

test("upgrade_replaces_cached_assets_and_api_data_is_never_cached", async (t) => {
  const server = await startServer(t);
  await server.runCommand("play", "--headless", "--name", "leader", "--frames", 5);
  const { proxy, page } = await openInstalledSite(t, server);
  await page.goto(`${proxy.url}top`);
  await waitForText(page, "#leaderboard", "leader");

  proxy.version = "v2";
  await page.goto(`${proxy.url}play`);
  assert.match(await getScriptUrl(page), /files\/v2\/play\.js$/);
  const [cacheName] = await waitUntil("only the new cache", async () => {
    const names = await page.evaluate(() => caches.keys());
    return names.every((name) => name.includes("v2")) && names;
  });
  const cachedUrls = await page.evaluate(
    async (name) => (await (await caches.open(name)).keys()).map(({ url }) => url),
    cacheName,
  );
  assert.deepEqual(
    cachedUrls.filter((url) => !url.includes("/files/v2/")),
    [`${proxy.url}play`],
  );

  assert.deepEqual(
    cachedUrls.filter((url) => url.endsWith(".wasm")),
    [`${proxy.url}files/v2/paku.wasm`],
  );

  proxy.state = "down";
  for (const path of ["top", "tournaments", "room/KIWI"]) {
    await page.goto(proxy.url + path);
    await page.locator("#offline-notice").waitFor();
    await waitForText(page, "#description", "will be ranked");
    assert.equal(await getScriptUrl(page), `${proxy.url}files/v2/play.js`);
  }
  await page.closeAndCheckErrors();
});
