// The room page: an entry form, then the lobby and the matches.
//
// /room/CODE joins a room, and spectates it with `?watch`. /room/new?create=MODE creates one, and
// /room/new?quick=MODE finds a quick match. The history entry keeps the names that are seated, so
// that a reload returns to the same seats. `?tournament=ID` enters the room of a pairing at once,
// and returns to the tournament when the room closes.
import { applyAccess, promptForPassword } from "./access.js";
import { bindNameField, saveAcceptedName } from "./account.js";
import { getElement, getField, getQueryParameter, hasQueryParameter, setText } from "./dom.js";
import { formatSentence, getErrorMessage } from "./format.js";
import { MatchScreen } from "./match-screen.js";
import { RoomChat } from "./room-chat.js";
import { ROOM_CONSTANTS, RoomInstance } from "./room-instance.js";
import { RoomLobby } from "./room-lobby.js";
import { getToken } from "./token.js";
import { getTournamentUrl } from "./tournament-links.js";
import { CONSTANTS, describeConfig } from "./wasm.js";

/**
 * @typedef {import("./room-instance.js").RoomRequest} RoomRequest
 * @typedef {import("./room-instance.js").RoomStatus} RoomStatus
 */

/** @type {Record<string, string>} */
const MODE_DESCRIPTIONS = {
  race: "Everyone plays the same game at once, each in a maze of their own.",
  versus: "One player is Pac-Man and the others steer the ghosts, taking turns.",
};
/** @type {Record<string, string>} */
const ERROR_TITLES = {
  "not-found": "Room not found",
  denied: "You cannot play in this room",
  limit: "No seat is available",
};

const form = getElement("entry", HTMLFormElement);
const nameInput = getElement("name", HTMLInputElement);
const rulesetField = getElement("ruleset", HTMLSelectElement);
const localPlayerForm = getElement("local-player-form", HTMLFormElement);
const tournamentId = getQueryParameter("tournament");
const screen = new MatchScreen();
const lobby = new RoomLobby(screen);
const chat = new RoomChat(screen);

/** What the form requests. It becomes a join once the server has assigned a code. */
let request = readRequest();
/** What `enterRoom` has last sent. */
let sentRequest = request;
/** The further local players of the page before its reload, who have yet to be seated. @type {string[]} */
let returningNames = [];
/** @type {RoomStatus["phase"] | ""} */
let previousPhase = "";
/** True while the token is read. */
let isEntering = false;

/** @returns {RoomRequest} */
function readRequest() {
  const type = /** @type {const} */ (["create", "quick"]).find(hasQueryParameter);
  const { modes } = ROOM_CONSTANTS;
  const mode = modes.find((name) => name === getQueryParameter(type ?? "")) ?? modes[0];
  return {
    type: type ?? "join",
    code: type ? "" : (form.dataset.code ?? ""),
    mode,
    durationSeconds: Number(getQueryParameter("seconds")),
    levelCount: Number(getQueryParameter("levels")),
    botCount: 0,
  };
}

/** Offers the rulesets of the built-in game, since a match cannot use a ROM set. */
function bindRulesetField() {
  const renderDescription = () =>
    setText(
      getElement("ruleset-description"),
      formatSentence(rulesetField.selectedOptions[0].title),
    );

  for (const option of [...rulesetField.options]) {
    if (describeConfig(`ruleset=${option.value}`).needsRom) option.remove();
  }
  // Assigning a ruleset that is not offered leaves the value empty.
  rulesetField.value = getQueryParameter("ruleset");
  rulesetField.value ||= CONSTANTS.defaultRuleset;
  rulesetField.onchange = renderDescription;
  renderDescription();
}

/** @param {string} errorMessage @param {RoomStatus["errorType"]} errorType */
function showForm(errorMessage = "", errorType = "other") {
  const { type, code, mode } = request;
  const [title, label] = {
    create: [`New ${mode} room`, "Create the room"],
    quick: [`Quick ${mode} match`, "Find an opponent"],
    join: [`Room ${code}`, errorMessage ? "Try again" : "Join"],
  }[/** @type {"join"} */ (type)];

  screen.instance = null;
  history.replaceState(null, "");
  form.hidden = false;
  getElement("lobby").hidden = true;
  ["ruleset-field", "enter-with-bot"].forEach((id) => (getElement(id).hidden = type !== "create"));
  getElement("create-room").hidden = type !== "join" || errorType !== "not-found";
  getElement("spectate").hidden = type !== "join" || errorType === "not-found";
  setText(getElement("room-notice"), "");
  setText(getElement("entry-title"), (type === "join" && ERROR_TITLES[errorType]) || title);
  setText(getElement("entry-error"), errorMessage);
  setText(getElement("entry-text"), type === "join" ? "" : MODE_DESCRIPTIONS[mode]);
  setText(getElement("enter"), label);
  document.title = `${title} · paku`;
  (nameInput.value ? getElement("enter") : nameInput).focus();
}

/** @param {RoomRequest} roomRequest @param {string[]} names of the local players */
async function enterRoom(roomRequest, [name, ...otherNames]) {
  if (isEntering) return;
  isEntering = true;
  try {
    const token = roomRequest.type === "spectate" ? "" : await getToken(name);
    const instance = new RoomInstance();
    instance.onNameAccepted = (acceptedName, formerName) => {
      saveAcceptedName(acceptedName, formerName);
      // The first player's name stays the default.
      saveAcceptedName(instance.localNames[0], "");
    };
    screen.instance = instance;
    if (roomRequest.type !== "spectate") applyAccess();
    instance.start(roomRequest, name, token);
    sentRequest = roomRequest;
    returningNames = otherNames;
    previousPhase = "";
    chat.invalidate();
    form.hidden = true;
  } catch (error) {
    showForm(getErrorMessage(error));
  } finally {
    isEntering = false;
  }
}

/** @param {string} name */
async function addLocalPlayer(name) {
  const { instance } = screen;
  const token = await getToken(name);
  if (instance === screen.instance) instance?.addLocalPlayer(name, token);
}

function spectateRoom() {
  enterRoom({ ...request, type: "spectate" }, [""]);
}

/** An edge serves only spectators, and tokens are stored per origin. */
function showFormOrRedirect() {
  const { host } = form.dataset;
  const path = request.code ? request.code : `new${location.search}`;
  if (host) location.replace(`${host}/room/${path}`);
  else showForm();
}

/** @param {RoomStatus} status */
function updateHistory({ phase, code, title, mode, seats, isSpectator }) {
  if (!code || phase === "matchmaking") return;
  const [firstName, ...otherNames] = screen.instance?.localNames ?? [];
  const seatedNames = otherNames.filter((name) => seats.some((seat) => seat.name === name));
  const names = [firstName, ...seatedNames, ...returningNames];
  const state = isSpectator ? null : { names };
  const path = isSpectator ? `${code}?watch` : code;
  const query =
    tournamentId && `${isSpectator ? "&" : "?"}tournament=${encodeURIComponent(tournamentId)}`;
  const url = new URL(path + query, location.href).href;
  request = { ...request, type: "join", code, mode };
  document.title = `${title} · paku`;
  if (url !== location.href || JSON.stringify(state) !== JSON.stringify(history.state)) {
    history.replaceState(state, "", url);
  }
}

/** The chat and the options are beside the lobby, or in the match screen's panel. */
function movePanel() {
  const container = getElement(screen.isInteractive ? "match-panel" : "lobby-panel");
  if (getElement("room-panel").parentElement === container) return;
  container.append(getElement("room-panel"));
  chat.scrollToEnd();
  scrollTo(0, 0);
}

/** @param {RoomStatus} status */
async function handleFailure({ error, errorType, code }) {
  const names = [...(screen.instance?.localNames ?? [""]), ...returningNames];
  showForm(formatSentence(error), errorType);
  if (errorType === "password" && (await promptForPassword(error))) {
    enterRoom(code ? request : sentRequest, names);
  }
}

/** @param {RoomStatus} status */
function renderRoom(status) {
  const { phase } = status;
  const isClosed = phase === "failed" && status.errorType === "not-found";
  if (tournamentId && (isClosed || phase === "left")) {
    screen.instance = null;
    return location.replace(getTournamentUrl(tournamentId));
  }
  if (phase === "failed") return handleFailure(status);
  if (phase === "left") {
    screen.instance = null;
    history.replaceState(null, "");
    return location.assign("../rooms");
  }
  getElement("lobby").hidden = screen.isInteractive;
  setText(getElement("room-notice"), status.notice);
  const hasSeveralPlayers = Number(screen.instance?.localNames.length) > 1;
  setText(getElement("local-controls"), hasSeveralPlayers ? screen.input.describeControls() : "");
  movePanel();
  lobby.render(status);
  chat.render(status);
  updateHistory(status);
  if (status.canAddLocalPlayer) returningNames.splice(0, 1).forEach(addLocalPlayer);
  const isTyping = document.activeElement?.matches("#lobby input");
  if (phase !== previousPhase && !screen.isInteractive && !isTyping) lobby.focus();
  previousPhase = phase;
}

screen.onStatus = renderRoom;
form.onsubmit = (event) => {
  const botCount = Number(event.submitter === getElement("enter-with-bot"));
  const type = event.submitter === getElement("create-room") ? "create" : request.type;
  const ruleset = type === "create" ? rulesetField.value : "";
  event.preventDefault();
  if (form.dataset.host) showFormOrRedirect();
  else enterRoom({ ...request, type, ruleset, botCount }, [nameInput.value.trim()]);
};
localPlayerForm.onsubmit = (event) => {
  event.preventDefault();
  addLocalPlayer(getField(localPlayerForm, "name").value.trim());
  localPlayerForm.reset();
};
getElement("spectate").onclick = spectateRoom;
getElement("take-seat").onclick = () => {
  history.replaceState(null, "", request.code);
  showFormOrRedirect();
};
addEventListener("pagehide", () => screen.instance?.flushInputLogs());
// A page that the browser restores from its cache has lost its connections.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

bindRulesetField();
if (!form.dataset.host) bindNameField();
if (hasQueryParameter("watch") && request.type === "join") spectateRoom();
else if (history.state?.names?.length) enterRoom(request, history.state.names);
else if (tournamentId && nameInput.value) enterRoom(request, [nameInput.value]);
else showFormOrRedirect();
if (tournamentId) {
  (await import("./tournament-room.js")).showTournamentCard(tournamentId, request.code);
}
