// The lobby of a room: entering, chat, the host's actions, and refusals.
import assert from "node:assert/strict";
import { test } from "node:test";
import { checkAxeViolations } from "./axe.js";
import {
  SMALL_PHONE_OPTIONS,
  addBots,
  clickAction,
  createRoom,
  sendChatLine,
  submitEntryForm,
} from "./room-support.js";
import { openPage, startServer, waitForText } from "./support.js";

const MARKUP = `<img src=x>&'`;

test("listed_room_is_joined_from_home_page_and_chat_stays_text", async (t) => {
  const server = await startServer(t);
  const host = await openPage(t, server.url);
  await host.getByRole("link", { name: /^Versus/ }).click();
  await host.getByLabel("Ruleset").selectOption("hard");
  await submitEntryForm(host, "");
  await waitForText(host, "#seats", /guest-/);
  await host.locator("#qr-code svg").waitFor();
  assert.match(host.url(), /\/room\/[A-Z0-9]+$/);
  assert.equal(await host.locator("#room-link").textContent(), host.url());
  await clickAction(host, "toggle-listed");
  await waitForText(host, "#room-actions", "listed");

  const phone = await openPage(t, server.url, SMALL_PHONE_OPTIONS);
  await phone.locator("#listed-rooms").getByRole("link", { name: /^Join/ }).click();
  await phone.locator("#entry").waitFor();
  await checkAxeViolations(phone, "the entry form");
  await submitEntryForm(phone, MARKUP);
  await waitForText(host, "#seats", MARKUP);
  await waitForText(phone, "#room-rules", "(hard)");
  await sendChatLine(phone, `${MARKUP} ${"w".repeat(100)}`);
  await waitForText(host, "#chat-lines", `${MARKUP} ${MARKUP} www`);
  await waitForText(phone, "#chat-lines", "www");
  assert.equal(await host.locator("#lobby img").count(), 0);
  assert.equal(await phone.evaluate(() => document.documentElement.scrollWidth), 390);
  await checkAxeViolations(phone, "the lobby");

  await host.getByRole("button", { name: `Mute ${MARKUP}` }).click();
  await host.locator("#chat-lines p").waitFor({ state: "detached" });
  await host.getByRole("button", { name: `Remove ${MARKUP}` }).click();
  await waitForText(phone, "#entry-error", "removed from the room");
  await phone.getByRole("button", { name: "Watch" }).click();
  await waitForText(host, "#spectator-count", "1 watching");
  await clickAction(host, "leave");
  await host.waitForURL(`${server.url}/rooms`);
  await Promise.all([host, phone].map((page) => page.closeAndCheckErrors()));
});

test("unknown_code_and_full_room_are_explained", async (t) => {
  const server = await startServer(t);
  const host = await createRoom(t, server.url, "ada", "create=versus");
  await addBots(host, 4);

  const page = await openPage(t, `${server.url}/rooms`);
  const enterCode = async (text) => {
    await page.getByLabel("Room code").fill(text);
    await page.keyboard.press("Enter");
  };
  await enterCode("?");
  await page.locator("#join-form input:invalid").waitFor();
  await enterCode(host.url().toLowerCase());
  await submitEntryForm(page, "bob");
  await waitForText(page, "#entry-error", "The room is full");
  await waitForText(page, "#entry-title", "No seat is available");

  await page.getByRole("link", { name: "Other rooms" }).click();
  await enterCode("no-such");
  await submitEntryForm(page, "bob");
  await waitForText(page, "#entry-title", "Room not found");
  await page.getByRole("button", { name: "Create this room" }).click();
  await waitForText(page, "#room-title", "Room NOSUCH");
  await Promise.all([host, page].map((other) => other.closeAndCheckErrors()));
});
