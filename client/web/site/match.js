// The permanent page of a match: its result, and the playback of all its games.
import { getMatch } from "./api.js";
import { bindCopyButton } from "./copy-button.js";
import { buildUrl, getElement, resolveUrl, setText } from "./dom.js";
import { formatSentence } from "./format.js";
import { renderResultTable } from "./match-result.js";
import { MatchScreen } from "./match-screen.js";
import { startPolling } from "./polling.js";
import { RoomInstance } from "./room-instance.js";

/** @typedef {import("./api.js").Match} Match */

const POLL_SECONDS = 3;

const screen = new MatchScreen();
const matchId = location.pathname.split("/").at(-1) ?? "";
/** The JSON of the displayed match. It changes when the match ends, or an operator edits it. */
let matchSignature = "";

/** @param {string} title @param {string} text */
function showMessagePage(title, text) {
  screen.instance = null;
  getElement("message").hidden = false;
  setText(getElement("message-title"), title);
  setText(getElement("message-text"), text);
}

/** @param {Match} match */
function playMatch(match) {
  const { mode, ruleset, seconds, levels } = match;
  const instance = new RoomInstance();
  const { headline, rulesText, standings } = instance.startPlayback(match);
  const startTime = new Date(match.started).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });

  screen.instance = instance;
  // On a small screen, the result is in the panel.
  screen.layout.isPanelOpen = matchMedia("(orientation: portrait)").matches;
  getElement("message").hidden = true;
  setText(getElement("result-headline"), headline);
  setText(
    getElement("match-details"),
    `${rulesText}. ${match.rated ? "Rated" : "Unrated"}, ${startTime}.`,
  );
  renderResultTable(getElement("result"), standings, match);
  getElement("new-room", HTMLAnchorElement).href = resolveUrl(
    buildUrl("room/new", { create: mode, ruleset, seconds, levels }),
  );
}

async function refreshMatch() {
  const match = await getMatch(matchId);
  if (JSON.stringify(match) === matchSignature) return;
  matchSignature = JSON.stringify(match);
  if (!match) {
    showMessagePage("Match not found", "This server has no match with that id.");
  } else if (match.state === "running") {
    showMessagePage("Match in progress", "Its result will appear here when it ends.");
  } else if (match.state === "void") {
    showMessagePage("No result", "The match was interrupted. No rating has changed.");
  } else {
    playMatch(match);
  }
}

screen.onStatus = ({ phase, error, notice }) => {
  if (notice) screen.showMessage(notice);
  if (phase !== "failed") return;
  // The result stays, although the games cannot be played.
  showMessagePage(getElement("result-headline").textContent ?? "", formatSentence(error));
  getElement("message-text").after(getElement("result"));
};
bindCopyButton(getElement("copy-link"), () => location.href);
startPolling(POLL_SECONDS, refreshMatch);
