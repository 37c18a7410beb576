// The tournament pages: entry by code and by approval, the organizer's controls, and large tables.
import assert from "node:assert/strict";
import { test } from "node:test";
import { SMALL_PHONE_OPTIONS } from "./room-support.js";
import { mockPageVisibility, openPage, startServer, waitForText, waitUntil } from "./support.js";
import {
  checkPage,
  confirmCommand,
  getButton,
  getTournament,
  postAction,
  submitCreationForm,
} from "./tournament-support.js";

const MARKUP = `<img src=x>&'`;
const PHONE_OPTIONS = { ...SMALL_PHONE_OPTIONS, expectedErrors: /status of 40\d/ };

test("organizer_controls_entry_attempts_and_settings_from_phone", async (t) => {
  const server = await startServer(t);
  const organizer = await openPage(t, server.url, { ...PHONE_OPTIONS, timezoneId: "Asia/Tokyo" });
  await organizer.getByRole("link", { name: "Tournaments" }).click();
  await organizer.getByRole("link", { name: "Create a tournament" }).click();
  await organizer.getByLabel("Title").fill(MARKUP);
  await organizer.getByLabel("Your name").fill("olga");
  await organizer.getByLabel("Attempts each").fill("1");
  await organizer.getByLabel("Ruleset").selectOption("ninth-key");
  await organizer.getByLabel("Who can enter").selectOption("approval");
  await organizer.getByLabel("Players who qualify").fill("4");
  await organizer.getByLabel("End (empty").fill("2020-01-01T12:00");
  await getButton(organizer, "Create").click();
  await waitForText(organizer, "#form-error", "must be in the future");
  await checkPage(organizer, "the creation form");
  const date = new Date(Date.now() + 7 * 86400 * 1000).toISOString().slice(0, 10);
  await organizer.getByLabel("End (empty").fill("");
  await organizer.getByLabel("Start (empty").fill(`${date}T19:00`);
  const id = await submitCreationForm(organizer);
  assert.equal((await getTournament(server, id)).start, `${date}T10:00:00Z`);

  await organizer.getByText("Entry codes").click();
  await organizer.getByLabel("How many").fill("1");
  await getButton(organizer, "Create codes").click();
  await waitForText(organizer, "#code-list", "-");
  const code = await organizer.locator("#code-list").textContent();
  const guest = await openPage(t, `${organizer.url()}?code=${code}`, {
    ...PHONE_OPTIONS,
    locale: "en-GB",
    timezoneId: "UTC",
  });
  await waitForText(guest, "#schedule", /10:00.*11:00/);
  await waitForText(guest, "#countdown", /Starts in \d days/);
  assert.equal(await guest.locator("#organizer").isVisible(), false);
  await guest.getByLabel("Your name").fill(MARKUP);
  await checkPage(guest, "the entry form");
  await getButton(guest, "Enter").click();
  await waitForText(guest, "#entrant-headline", "You have entered");

  // A second player on the same phone needs approval, because the code has been used.
  await guest.getByLabel("Your name").fill("bob");
  await guest.getByLabel("Your name").blur();
  await guest.getByLabel("Entry code").fill(code);
  await getButton(guest, "Enter").click();
  await waitForText(guest, "#entry-error", "code");
  await guest.getByLabel("Entry code").fill("");
  await getButton(guest, "Ask to enter").click();
  await waitForText(guest, "#entrant-headline", "Waiting for approval");
  await getButton(organizer, "Approve bob").waitFor();
  await organizer.getByText("Broadcast and settings").click();
  await checkPage(organizer, "the organizer's controls");
  await getButton(organizer, "Approve bob").click();
  await waitForText(guest, "#entrant-headline", "You have entered");
  await getButton(organizer, "Start the qualifier now").click();

  // A reload neither uses another attempt nor loses this one.
  await getButton(guest, "Play").click();
  await waitForText(guest, "#status-ruleset", "ninth-key");
  await waitForText(guest, "#status-mode", "ranked");
  await guest.reload();
  await guest.locator("#resume").waitFor();
  await checkPage(guest, "the form of an attempt");
  await guest.locator("#resume").click();
  await waitForText(guest, "#status-mode", "ranked");
  await waitUntil("the game to resume", async () => !(await server.runCommand("games"))[0].on_hold);
  await guest.keyboard.press("Escape");
  await getButton(guest, "End the game").waitFor();
  assert.equal(await getButton(guest, "Play again").count(), 0);
  await getButton(guest, "End the game").click();
  await waitForText(guest, "#dialog", /You are 1st of 1\..*No attempts left/);
  await guest.locator("#dialog").getByRole("link", { name: "Back to the tournament" }).click();

  await getButton(organizer, "bob").click();
  await organizer.getByRole("button", { name: /^Annul/ }).waitFor();
  await checkPage(organizer, "the dialog of an entrant");
  await confirmCommand(organizer, /^Annul/);
  await waitForText(guest, "#entrant-detail", "1 attempt left");
  await getButton(organizer, MARKUP).click();
  await confirmCommand(organizer, `Disqualify ${MARKUP}`);
  await waitForText(guest, "#unranked", `${MARKUP}disqualified`);
  await organizer.getByLabel("Broadcast scene").selectOption("podium");
  await waitUntil("the scene", async () => (await getTournament(server, id)).scene === "podium");

  await organizer.getByRole("link", { name: "Change the settings" }).click();
  await organizer.getByLabel("Attempts each").fill("3");
  await getButton(organizer, "Save").click();
  await waitForText(guest, "#entrant-detail", "3 attempts left");
  await organizer.getByText("Broadcast and settings").click();
  await confirmCommand(organizer, "Cancel the tournament");
  await waitForText(guest, "#entrant-headline", "canceled");
  assert.equal(await guest.locator("main img").count(), 0);
  await guest.getByRole("link", { name: "Tournaments", exact: true }).click();
  await waitForText(guest, "#own-list", `${MARKUP}Canceled`);
  await checkPage(guest, "the list");
  await Promise.all([guest, organizer].map((page) => page.closeAndCheckErrors()));
});

test("organizer_issues_codes_reinstates_player_and_pins_pairing", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, `${server.url}/tournaments?new`, PHONE_OPTIONS);
  await page.getByLabel("Title").fill("Invitational");
  await page.getByLabel("Your name").fill("olga");
  await page.getByLabel("Who can enter").selectOption("code");
  await page.getByLabel("Players who qualify").fill("2");
  const id = await submitCreationForm(page);

  await page.getByLabel("How many").fill("3");
  await getButton(page, "Create codes").click();
  await waitForText(page, "#code-list", "-");
  const codes = (await page.locator("#code-list").textContent()).split(" ");
  for (const [index, name] of ["ada", "bob"].entries()) {
    await postAction(server, `${id}/actions`, name, { action: "enter", code: codes[index] });
  }
  await waitForText(page, "#code-list", new RegExp(`^${codes[2]}$`));

  await getButton(page, "bob").click();
  await confirmCommand(page, "Disqualify bob");
  await waitForText(page, "#unranked", "bobdisqualified");
  await getButton(page, "bob").click();
  await getButton(page, "Reinstate bob").click();
  await waitForText(page, "#unranked", "bobentered");

  await confirmCommand(page, "Close the qualifier");
  await getButton(page, "Manage ada vs bob").click();
  await getButton(page, "Pin it to the broadcast").click();
  await waitUntil(
    "the pinned pairing",
    async () => (await page.locator("#scene").inputValue()) === "pairing",
  );
  assert.equal((await getTournament(server, id)).scene_pairing, 1);
  await page.closeAndCheckErrors();
});

test("bracket_of_64_fits_and_hidden_tab_announces_match", async (t) => {
  const server = await startServer(t);
  const { tournament: id } = await postAction(server, "create", "olga", {
    title: "Open",
    bracket_size: 64,
    start: new Date(Date.now() + 3600 * 1000).toISOString().replace(/\.\d+/, ""),
  });
  const sendAction = (name, parameters) => postAction(server, `${id}/actions`, name, parameters);
  const page = await openPage(t, `${server.url}/tournament/${id}`, {
    ...PHONE_OPTIONS,
    initScript: mockPageVisibility,
  });
  await page.getByLabel("Your name").fill("ada");
  await getButton(page, "Enter").click();
  await waitForText(page, "#entrant-headline", "You have entered");
  const names = Array.from({ length: 63 }, (_, index) => `${"W".repeat(13)}${index}`);
  await Promise.all(names.map((name) => sendAction(name, { action: "enter" })));
  await waitForText(page, "#entrant-count", "64 entered");
  assert.equal(await page.locator("#unranked tbody tr").count(), 50);
  await getButton(page, "Next").click();
  await page.locator("#unranked tbody tr:nth-child(14):last-child").waitFor();

  await page.evaluate(() => window.setHidden(true));
  await sendAction("olga", { action: "close" });
  await waitUntil("the title", async () => (await page.title()).startsWith("Your match is ready"));
  await page.evaluate(() => window.setHidden(false));
  assert.equal(await page.locator(".pairing:visible").count(), 32);
  await checkPage(page, "the bracket on a phone");
  await getButton(page, "Semifinal").click();
  assert.equal(await page.locator(".pairing:visible").count(), 2);
  await page.setViewportSize({ width: 1280, height: 720 });
  await waitUntil("the tree", async () => (await page.locator(".pairing:visible").count()) === 63);
  await checkPage(page, "the bracket on a desktop");

  await page.goto(`${server.url}/tournament/zzzzzz`);
  await waitForText(page, "h1:visible", "not found");
  await page.closeAndCheckErrors();
});
