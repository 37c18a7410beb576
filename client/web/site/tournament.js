// The permanent page of a tournament, which is also its join link.
import { bindCopyButton } from "./copy-button.js";
import { getElement, setText } from "./dom.js";
import { formatNumber } from "./format.js";
import { includesName, loadNames } from "./storage.js";
import { getTournament } from "./tournament-api.js";
import { renderBracket } from "./tournament-bracket.js";
import { isUnfinished } from "./tournament-commands.js";
import { EntryForm } from "./tournament-entry.js";
import { TournamentFollower } from "./tournament-follower.js";
import { OrganizerPanel } from "./tournament-organizer.js";
import { renderPodium } from "./tournament-podium.js";
import { PAGE_SIZE, StandingsView } from "./tournament-standings.js";
import {
  describeTournament,
  formatPageTitle,
  formatSchedule,
  formatState,
} from "./tournament-text.js";

/** @typedef {import("./tournament-api.js").Tournament} Tournament */

const root = getElement("tournament");
const { id = "", host = "" } = root.dataset;

/** @type {TournamentFollower<Tournament>} */
const follower = new TournamentFollower(() =>
  getTournament(id, {
    player: entryForm.playerName,
    offset: standings.offset,
    limit: PAGE_SIZE + 1,
  }),
);
const refresh = () => void follower.refresh();
const entryForm = new EntryForm(id, host, refresh);
const standings = new StandingsView(id, refresh);
const organizerPanel = new OrganizerPanel(id, refresh);
/** The response that the tables and the bracket display. @type {Tournament | null} */
let displayedTournament = null;

/** This only selects the controls; the server checks each action. @param {Tournament} tournament */
const isOrganizer = ({ organizer }) => !host && includesName(loadNames(), organizer);

/** @param {Tournament} tournament */
function renderTournament(tournament) {
  const { entrant_count: entrantCount, playing_count: playingCount } = tournament;
  const runner = isOrganizer(tournament) ? organizerPanel.runner : null;
  const texts = {
    title: tournament.name,
    state: formatState(tournament),
    schedule: formatSchedule(tournament),
    "organizer-name": tournament.organizer,
    "entrant-count": `${formatNumber(entrantCount)} entered${playingCount ? `, ${formatNumber(playingCount)} playing` : ""}`,
  };

  for (const [elementId, text] of Object.entries(texts)) setText(getElement(elementId), text);
  getElement("organizer").hidden = !runner;
  if (runner) organizerPanel.render(tournament);
  getElement("podium").hidden = tournament.podium.length === 0;
  renderPodium(getElement("podium-steps"), tournament.podium);
  renderBracket(tournament, runner);
  entryForm.renderBracket(tournament.bracket ?? []);
  standings.render(tournament, runner);
}

function renderPage() {
  const { tournament, errorMessage } = follower;
  setText(getElement("error-banner"), errorMessage && `${errorMessage} Trying again…`);
  getElement("error-banner").hidden = !errorMessage;
  getElement("not-found").hidden = tournament !== null;
  root.hidden = !tournament;
  if (!tournament) return;

  const description = describeTournament(tournament, follower.serverTimeMs);
  document.title = formatPageTitle(tournament, description);
  setText(getElement("rules"), `Ruleset ${description.rulesText}.`);
  entryForm.render(tournament, description);
  if (tournament !== displayedTournament) renderTournament((displayedTournament = tournament));
}

bindCopyButton(getElement("copy-link"), () => getElement("join-link").textContent ?? "");
follower.isUrgent = (tournament) => isOrganizer(tournament) && isUnfinished(tournament);
follower.onUpdate = renderPage;
follower.start();
