// Keeps a copy of /play and of the assets that it may need, so that practice works with no connection.
// The copy is used only when a page cannot be loaded. API responses are never stored.
// The server expands the placeholders, so this script changes whenever an asset does.

/**
 * TypeScript's worker types conflict with the DOM types of the other scripts.
 * @typedef {{request: Request, waitUntil(promise: Promise<unknown>): void,
 *   respondWith(response: Promise<Response>): void}} WorkerEvent
 * @typedef {{registration: ServiceWorkerRegistration, skipWaiting(): Promise<void>,
 *   addEventListener(type: string, listener: (event: WorkerEvent) => void): void}} WorkerScope
 */

const worker = /** @type {WorkerScope} */ (/** @type {unknown} */ (self));

const ROOT_URL = worker.registration.scope;
const ASSETS_PATH = "{{files}}";
const ASSET_URLS = "{{file-names}}"
  .trim()
  .split(" ")
  // The other WebAssembly modules belong to pages that need a connection.
  .filter((name) => !name.endsWith(".wasm") || name === "paku.wasm")
  .map((name) => new URL(ASSETS_PATH + name, ROOT_URL).href);
/** Matches the paths of the site's pages. Another application may share the origin. */
const PAGE_PATH_PATTERN =
  /^(|play|learn|review|rooms|tournaments|watch|replay|top|player|tv|moderation|(room|match|tournament)\/[^/]+)$/;
const OFFLINE_PAGE_URL = `${ROOT_URL}play`;
/** Servers under different path prefixes of one origin share its cache storage. */
const CACHE_PREFIX = `paku ${ROOT_URL} `;
const CACHE_NAME = CACHE_PREFIX + ASSETS_PATH;

/**
 * Adds the attribute that stops the page from contacting a server, which may be newer when it
 * returns. Makes its URLs absolute, because it replaces pages at any depth.
 * @param {string} html of /play
 */
const createOfflineCopy = (html) =>
  html
    .replace("<html ", "<html data-offline ")
    .replace(/(?<= (?:href|src)=")[^"#]+/g, (url) => new URL(url, OFFLINE_PAGE_URL).href);

/** Throws if the server has changed its version meanwhile. The next page load then retries. */
async function fillCache() {
  const response = await fetch(OFFLINE_PAGE_URL, { cache: "no-cache" });
  const html = await response.text();
  if (!response.ok || !html.includes(ASSETS_PATH)) {
    throw new Error(`${OFFLINE_PAGE_URL} does not use the assets in ${ASSETS_PATH}`);
  }
  const headers = new Headers(response.headers);
  ["Content-Length", "Content-Encoding"].forEach((name) => headers.delete(name));
  const cache = await caches.open(CACHE_NAME);
  await cache.addAll(ASSET_URLS);
  await cache.put(OFFLINE_PAGE_URL, new Response(createOfflineCopy(html), { headers }));
  await worker.skipWaiting();
}

async function deleteOldCaches() {
  for (const name of await caches.keys()) {
    if (name.startsWith(CACHE_PREFIX) && name !== CACHE_NAME) await caches.delete(name);
  }
}

/** @param {string} url */
const findCachedResponse = (url) => caches.match(url, { cacheName: CACHE_NAME, ignoreVary: true });

/** @param {Request} request */
async function loadPage(request) {
  const response = await fetch(request).catch(() => Response.error());
  // A status above 501 comes from a proxy whose upstream is down, or from an unavailable server.
  if (response.type !== "error" && response.status <= 501) return response;
  return (await findCachedResponse(OFFLINE_PAGE_URL)) ?? response;
}

/** An asset's URL contains its version, so a cached one is never stale. @param {Request} request */
const loadAsset = async (request) => (await findCachedResponse(request.url)) ?? fetch(request);

worker.addEventListener("install", (event) => event.waitUntil(fillCache()));
worker.addEventListener("activate", (event) => event.waitUntil(deleteOldCaches()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const [path] = request.url.slice(ROOT_URL.length).split(/[?#]/);
  if (request.mode === "navigate" && PAGE_PATH_PATTERN.test(path)) {
    event.respondWith(loadPage(request));
  } else if (ASSET_URLS.includes(request.url)) {
    event.respondWith(loadAsset(request));
  }
});
