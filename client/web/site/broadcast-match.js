// The match scene of the broadcast view: a score bar above the mazes.
import { getElement, setText } from "./dom.js";
import { MatchView } from "./match-view.js";
import { describePairing } from "./tournament-text.js";

/**
 * @typedef {import("./room-instance.js").RoomInstance} RoomInstance
 * @typedef {import("./tournament-api.js").Pairing} Pairing
 */

const MIN_DRAW_INTERVAL_MS = 15;
const STATUS_INTERVAL_MS = 100;

export class MatchScene {
  #mazes = getElement("mazes");
  #banner = getElement("match-banner");
  #view = new MatchView(this.#mazes);
  #hasMazes;
  #lastDrawMs = -Infinity;
  #lastStatusMs = -Infinity;

  /** @param {boolean} hasMazes false displays only the score bar */
  constructor(hasMazes) {
    this.#hasMazes = hasMazes;
    this.#view.overlay.append(this.#banner);
  }

  /** @param {Pairing} pairing @param {number} bestOf @param {RoomInstance | null} instance */
  render(pairing, bestOf, instance) {
    this.#renderStatus(pairing, bestOf, instance);
    if (!instance) return;
    instance.onTick = () => {
      const nowMs = performance.now();
      if (nowMs - this.#lastStatusMs > STATUS_INTERVAL_MS) {
        this.#renderStatus(pairing, bestOf, instance);
      }
      if (this.#mazes.hidden || nowMs - this.#lastDrawMs < MIN_DRAW_INTERVAL_MS) return;
      this.#lastDrawMs = nowMs;
      this.#view.draw(instance);
    };
  }

  /** @param {Pairing} pairing @param {number} bestOf @param {RoomInstance | null} instance */
  #renderStatus(pairing, bestOf, instance) {
    const status = instance?.getStatus();
    const isRunning = status?.phase === "countdown" || status?.phase === "playing";
    const standings = [...(status?.standings ?? [])].sort((a, b) => a.playerIndex - b.playerIndex);
    // The sides follow the order of the mazes, which may differ from that of the pairing.
    const isSwapped = standings.some(
      ({ name }, index) => name === pairing.players[1 - index]?.name,
    );
    const isResultNew = status?.phase === "result" && pairing.state === "playing";
    const stateText =
      isRunning || isResultNew ? status.headline : describePairing(pairing).stateText;
    // Between the matches of a pairing, the mazes show the end of the previous one.
    const previousResult = status?.phase === "result" && !isResultNew ? status.headline : "";
    const bannerText = pairing.state === "decided" ? stateText : previousResult;

    this.#lastStatusMs = performance.now();
    [...document.querySelectorAll(".side")].forEach((side, sideIndex) => {
      const playerIndex = isSwapped ? 1 - sideIndex : sideIndex;
      const player = pairing.players[playerIndex];
      const [name, wins, score] = side.children;
      const winCount = player?.wins ?? 0;
      const remainingWinCount = Math.max(Math.ceil(bestOf / 2) - winCount, 0);
      setText(name, player?.name ?? "–");
      setText(wins, bestOf > 1 ? "●".repeat(winCount) + "○".repeat(remainingWinCount) : "");
      setText(score, standings[sideIndex]?.scoreText ?? "");
      side.classList.toggle("is-winner", pairing.winner === playerIndex);
    });
    setText(getElement("match-clock"), isRunning ? status.clockText : "vs");
    setText(getElement("match-state"), stateText);
    setText(this.#banner, isRunning ? status.banner : bannerText);
    getElement("match-scene").dataset.phase = status?.phase ?? "";
    this.#mazes.hidden = !this.#hasMazes || standings.length === 0;
    getElement("match-scene").classList.toggle("has-mazes", !this.#mazes.hidden);
  }
}
