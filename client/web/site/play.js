// The play page: a game on the server, or practice.
import { applyAccess, promptForPassword } from "./access.js";
import { bindAccountForm, saveAcceptedName } from "./account.js";
import { getLeaderboard } from "./api.js";
import { createTopicList } from "./dialog.js";
import { buildUrl, getElement, getField, getQueryParameter, setText } from "./dom.js";
import { formatNumber, formatPlayerScores, formatSentence, getErrorMessage } from "./format.js";
import { form, readConfigString, readOpponentSource } from "./game-form.js";
import { createHelpDialog, getHelpTopics, isFirstGame } from "./game-help.js";
import { GameInstance } from "./game-instance.js";
import { GameView, getDefaultDialog } from "./game-view.js";
import { InputLog, loadInterruptedGame } from "./input-log.js";
import { loadOpponent, saveOpponent } from "./opponent.js";
import { trackStoredRun } from "./stored-run.js";
import { bindStudio } from "./studio.js";
import { getToken } from "./token.js";
import { CONSTANTS, copyToWasm, readString, wasm } from "./wasm.js";

/**
 * @typedef {import("./api.js").Run} Run
 * @typedef {import("./dialog.js").Dialog} Dialog
 * @typedef {import("./input-log.js").GameRequest} GameRequest
 * @typedef {import("./opponent.js").Opponent} Opponent
 * @typedef {import("./wasm.js").GameMetadata} GameMetadata
 * @typedef {import("./wasm.js").Status} Status
 */
/**
 * `previousBest` is the result of `getBestRuns` from the start of the game. `rankText` is undefined
 * until the result has arrived.
 * @typedef {{request: GameRequest, inputLog: InputLog, previousBest?: Promise<Run[] | null>,
 *   rankText?: string, shouldRestart?: boolean}} ActiveGame
 */

// An edge serves only spectators. Tokens are stored per origin, so this page redirects to the game
// server instead of connecting to it.
if (form.dataset.host) {
  location.replace(`${form.dataset.host}/play${location.search}`);
  await new Promise(() => {});
}

const view = new GameView();
const nameInput = getField(form, "name");
const tournamentId = getQueryParameter("tournament");
const tournament = tournamentId
  ? new (await import("./tournament-play.js")).TournamentPlay(tournamentId, view)
  : null;

/** Null while the form or practice is displayed. @type {ActiveGame | null} */
let activeGame = null;
/** True while a start waits for the network. Further starts are ignored. */
let isStarting = false;
/** Set while the help that precedes a first game is displayed. @type {Dialog | null} */
let helpDialog = null;
/** True from a press of the restart key until its release or the restart. */
let isRestartHeld = false;

/** Switches between the form and a game, and returns the view's new instance. @param {boolean} isInGame */
function resetPage(isInGame) {
  getElement("setup").hidden = isInGame;
  activeGame = helpDialog = null;
  const instance = view.replaceInstance(new GameInstance(), { isInteractive: isInGame });
  if (isInGame) {
    scrollTo(0, 0);
    view.showMessage("");
    view.focus();
  }
  return instance;
}

/** Runs the attract mode with the form's ghost names, beside its ruleset's top scores. */
function showPreview() {
  resetPage(false).startAttractMode(readConfigString());
  view.previewRuleset = getField(form, "ruleset").value;
}

function showForm(errorMessage = "") {
  const interruptedGame = loadInterruptedGame();
  const resumeButton = getElement("resume");
  showPreview();
  setText(getElement("form-error"), errorMessage);
  resumeButton.hidden = !interruptedGame;
  getElement("start").classList.toggle("primary", !interruptedGame);
  if (interruptedGame) {
    setText(getElement("resume-name"), interruptedGame.name);
    resumeButton.onclick = () => startExclusively(() => resumeGame(interruptedGame));
    resumeButton.focus();
  } else if (nameInput.value && !errorMessage) {
    getElement("start").focus();
  } else {
    nameInput.focus();
  }
}

/**
 * Throws, before any game is opened, if `opponent` is not a valid replay.
 * @param {GameRequest} request @param {Opponent} opponent
 */
function createInstance({ race }, opponent) {
  const instance = resetPage(true);
  const errorMessage = opponent && instance.setOpponent(opponent);
  if (errorMessage) throw new Error(errorMessage);
  if (race && !opponent) {
    const reason =
      race.kind === "best" ? "No best run of yours was found" : "The run cannot be loaded";
    view.showMessage(`${reason}, so this game has no opponent.`);
  }
  return instance;
}

/** @param {GameRequest} request with an id to rejoin that game @param {Opponent} opponent */
async function playGame(request, opponent) {
  const token = await getToken(request.name);
  const instance = createInstance(request, opponent);
  const game = { request, inputLog: new InputLog(request.id) };

  activeGame = game;
  instance.onNameAccepted = (name, formerName) => {
    saveAcceptedName(name, formerName);
    game.request = { ...game.request, name };
    game.inputLog.updateRequest(game.request);
  };
  instance.onGameStarted = (id) => {
    game.request = { ...game.request, id };
    game.inputLog.create(game.request);
    saveOpponent(game.request, opponent);
  };
  applyAccess();
  instance.playGame(request, token, game.inputLog);
}

/** @returns {GameRequest} */
const readRequest = () => ({
  id: "",
  name: nameInput.value.trim(),
  setup: readConfigString(),
  thin: getField(form, "serverSimulation").checked,
  race: readOpponentSource(),
  ...tournament?.getRequestFields(),
});

/** @param {GameRequest} request */
const startGame = async (request) => playGame(request, await loadOpponent(request));

/** An opponent that can no longer be loaded does not prevent resuming. @param {GameRequest} request */
async function resumeGame(request) {
  // The game after it must belong to the same tournament, or to none.
  if ((request.tournament ?? "") !== tournamentId) {
    return location.replace(buildUrl("play", { tournament: request.tournament }));
  }
  return playGame(request, await loadOpponent(request).catch(() => null));
}

/** Practice must start offline too, so a best run that cannot be loaded is omitted. */
async function startPractice() {
  const request = readRequest();
  const opponent = await loadOpponent(request).catch((error) => {
    if (request.race?.kind !== "best") throw error;
    return null;
  });
  createInstance(request, opponent).startPractice(request.setup);
}

/** Calls `start` unless another start is pending, and shows its error. @param {() => Promise<void>} start */
async function startExclusively(start) {
  if (isStarting) return;
  isStarting = true;
  try {
    await start();
  } catch (error) {
    showForm(getErrorMessage(error));
  } finally {
    isStarting = false;
  }
}

/** Calls `start`, after the help if this is the browser's first game. @param {() => Promise<void>} start */
function startFromForm(start) {
  if (!isFirstGame()) return startExclusively(start);
  resetPage(true);
  helpDialog = createHelpDialog(view, () => startExclusively(start));
}

/** @param {GameRequest} request @param {string} refusal the server's error message */
async function retryWithPassword(request, refusal) {
  if (await promptForPassword(refusal)) startExclusively(() => startGame(request));
}

/** Ends the active game; the next starts when its result arrives. False if there is no active game. */
function restartGame() {
  if (!activeGame) return false;
  const { player, result } = view.instance.getStatus();
  // A game that is still connecting cannot be ended, and is already the new game.
  activeGame.shouldRestart = Boolean(player || result);
  view.instance.executePauseAction(CONSTANTS.pauseActionRestart);
  return true;
}

/** Restarts the game once the restart key has been held for long enough. */
function pollRestartKey() {
  if (!isRestartHeld) return;
  const percent = view.instance.pollRestart();
  isRestartHeld = percent > 0;
  view.layout.showMessage(
    isRestartHeld ? "Keep holding to end this run and start again." : "",
    Math.max(percent, 0),
  );
  if (percent < 0) restartGame();
}

function pressRestartKey() {
  if (!activeGame || tournament?.hasAttemptLimit) return false;
  isRestartHeld = true;
  view.instance.pressRestart();
  pollRestartKey();
  return true;
}

function releaseRestartKey() {
  pollRestartKey();
  view.instance.releaseRestart();
  if (isRestartHeld) view.showMessage("Hold the key for a second to end this run and start again.");
  isRestartHeld = false;
}

/**
 * Resolves to the player's leaderboard entry (none or one run), or to null if the request fails.
 * @param {GameMetadata} metadata
 */
const getBestRuns = ({ ruleset, name }) =>
  getLeaderboard({ ruleset, around: name, limit: 1 }).catch(() => null);

/** @param {GameMetadata} result @param {ActiveGame["previousBest"]} previousBest */
async function getRankText(result, previousBest) {
  if (!result.isRanked) return `${formatSentence(result.rankingText)} The run is saved.`;
  const [currentRuns, previousRuns] = await Promise.all([getBestRuns(result), previousBest]);
  const { run = "", score = 0, rank = 0 } = currentRuns?.[0] ?? {};
  const previousScore = previousRuns
    ? (previousRuns[0]?.score ?? 0)
    : CONSTANTS.previousBestUnknown;
  const [resultId, bestId] = [result.id, run].map(copyToWasm);
  return readString(wasm.wasm_format_personal_best(resultId, bestId, score, rank, previousScore));
}

/** @param {Status} status */
function renderPlayerCard({ game, player }) {
  getElement("player-card").hidden = !player;
  if (!player || !game) return;
  setText(getElement("player-name"), game.name);
  setText(
    getElement("connection-status"),
    `Ping ${player.roundTripMs} ms, ${player.spectatorCount} watching`,
  );
}

/** @param {Status} status */
function updateActiveGame({ state, error, needsPassword, game: metadata, result, playback }) {
  const game = activeGame;
  if (!game) {
    // Practice that has ended or failed leaves no frame to display.
    if (view.isInteractive && state !== "running" && !playback) showForm(formatSentence(error));
    return;
  }
  const latestMetadata = result ?? metadata;
  if (latestMetadata) game.previousBest ??= getBestRuns(latestMetadata);
  if (state === "failed") {
    showForm(formatSentence(error));
    if (needsPassword) retryWithPassword(game.request, error);
  } else if (result && game.shouldRestart) {
    activeGame = null;
    startExclusively(() => startGame({ ...game.request, id: "" }));
  } else if (result && game.rankText === undefined) {
    game.rankText = "";
    getRankText(result, game.previousBest).then((rankText) => (game.rankText = rankText));
  }
}

/** @param {import("./wasm.js").PauseDialog} pauseDialog @returns {Dialog} */
const createPauseDialog = ({ title, text, isCountdown, choices }) => ({
  title,
  text: formatSentence(text),
  isCompact: isCountdown,
  choices: choices
    .filter(({ action }) => action !== CONSTANTS.pauseActionRestart || !tournament?.hasAttemptLimit)
    .map(({ label, action }) => ({
      label,
      onClick:
        action === CONSTANTS.pauseActionRestart
          ? restartGame
          : () => view.instance.executePauseAction(action),
    })),
});

/** @param {GameMetadata} result @param {string} rankText @returns {Dialog} */
function createResultDialog(result, rankText) {
  const { id, name, ruleset, score, isRanked } = result;
  return {
    title: "Game over",
    score: formatNumber(score),
    text: `${formatSentence(formatPlayerScores(result))} ${rankText}`.trim(),
    choices: [
      { label: "Play again", onClick: restartGame },
      ...(result.isReviewable ? [{ label: "Review", href: buildUrl("review", { run: id }) }] : []),
      { label: "Watch the replay", href: buildUrl("replay", { run: id }) },
      { label: "Leaderboard", href: buildUrl("top", { ruleset, around: isRanked && name }) },
      { label: "Change player or rules", onClick: () => showForm() },
    ],
    ...tournament?.describeResult(result, restartGame),
  };
}

/** @param {Status} status @returns {Dialog | null} */
function getDialog(status) {
  const { state, result, player, playback } = status;
  if (helpDialog) return helpDialog;
  if (result) {
    // The scores of a two-player game are complete only once the last frame has been displayed.
    if (state !== "finished" || !activeGame || activeGame.shouldRestart) return null;
    return createResultDialog(result, activeGame.rankText ?? "");
  }
  const isPracticeAtStart =
    playback?.isPractice && playback.frame === playback.lastFrame && playback.score === 0;
  if (isPracticeAtStart && playback.isPaused) return { title: "Steer to start", isCompact: true };
  if (player) return player.pauseDialog ? createPauseDialog(player.pauseDialog) : null;
  return getDefaultDialog(status);
}

bindStudio(view);
bindAccountForm();
trackStoredRun(
  view,
  ({ result }) => result?.id ?? "",
  () => showForm("This run has been removed from the server."),
);
view.keyHandlers.R = pressRestartKey;
view.keyReleaseHandlers.R = releaseRestartKey;
view.keyHandlers.Escape = () => {
  if (!helpDialog || isStarting) return false;
  showForm();
  return true;
};
view.statusListeners.push(renderPlayerCard, updateActiveGame, pollRestartKey);
view.getDialog = getDialog;
form.onsubmit = (event) => {
  event.preventDefault();
  startFromForm(() => startGame(readRequest()));
};
form.addEventListener("change", ({ target }) => {
  const { name } = /** @type {HTMLInputElement} */ (target);
  if (["ruleset", "ghost-names"].includes(name) && !view.isInteractive) showPreview();
});
getElement("help-card").ontoggle = () =>
  getElement("help-topics").replaceChildren(createTopicList(getHelpTopics()));
getElement("start-practice").onclick = () => startFromForm(startPractice);
addEventListener("pagehide", () => activeGame?.inputLog.flush());
const shouldStartAttempt = await tournament?.load();
showForm();
if (shouldStartAttempt && !loadInterruptedGame()) form.requestSubmit();
