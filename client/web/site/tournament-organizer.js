// The organizer's card on the tournament page.
import { bindCopyButton } from "./copy-button.js";
import { createElement, getElement, getField, setText } from "./dom.js";
import { updateSignature } from "./tables.js";
import { sendTournamentAction } from "./tournament-actions.js";
import {
  CANCEL_COMMAND,
  getEntrantCommands,
  getPhaseCommands,
  isBeforeBracket,
  isUnfinished,
} from "./tournament-commands.js";
import { CommandRunner } from "./tournament-modal.js";

/** @typedef {import("./tournament-api.js").Tournament} Tournament */

const MAX_PENDING_ROWS = 10;

/** Returns the organizer's next step, or else where further commands are. @param {Tournament} tournament */
function getHint({ state, bracket, entry, entrant_count: entrantCount }) {
  if (state === "canceled") return "";
  if (bracket) return "Select Manage on a pairing to start, forfeit or correct it.";
  if (entrantCount > 0) return "Select a name to disqualify the player or annul a run.";
  if (!isBeforeBracket({ state })) return "";
  return entry === "code"
    ? "Create an entry code for each player. Nobody can enter without one."
    : "Send the players this page's link, or show its QR code.";
}

export class OrganizerPanel {
  runner = new CommandRunner((parameters) => this.#sendAction(parameters));
  #id;
  #onChanged;
  #organizer = "";
  /** The displayed entry codes. @type {string[]} */
  #codes = [];
  #sceneField = getElement("scene", HTMLSelectElement);

  /** @param {string} id @param {() => void} onChanged called after each action */
  constructor(id, onChanged) {
    const codeForm = getElement("code-form", HTMLFormElement);

    this.#id = id;
    this.#onChanged = onChanged;
    this.#sceneField.onchange = () => this.#pinScene();
    getElement("cancel").onclick = () => this.runner.run(CANCEL_COMMAND);
    codeForm.onsubmit = (event) => {
      const count = getField(codeForm, "count").valueAsNumber;
      event.preventDefault();
      this.runner.run({ label: "Create codes", parameters: { action: "issue_codes", count } });
    };
    getElement("list-codes").onclick = () =>
      this.runner.run({ label: "Show the unused codes", parameters: { action: "list_codes" } });
    bindCopyButton(getElement("copy-codes"), () => this.#formatCodeLinks());
  }

  /** @param {Tournament} tournament */
  render(tournament) {
    const { scene, scene_pairing: pairingNumber } = tournament;
    const commands = getPhaseCommands(tournament);
    const commandList = getElement("phase-commands");

    this.#organizer = tournament.organizer;
    if (updateSignature(commandList, commands)) {
      commandList.replaceChildren(...commands.map((command) => this.runner.createButton(command)));
    }
    if (updateSignature(this.#sceneField, [scene, pairingNumber])) {
      this.#sceneField.value = pairingNumber ? "pairing" : scene;
    }
    this.#renderPendingEntrants(tournament);
    this.#renderCodeSection(tournament);
    setText(getElement("organizer-hint"), getHint(tournament));
    getElement("cancel").hidden = !isUnfinished(tournament);
  }

  /** @param {Tournament} tournament */
  #renderCodeSection(tournament) {
    const { entry, entrant_count: entrantCount } = tournament;
    const section = getElement("codes", HTMLDetailsElement);

    section.hidden = entry === "open" || !isBeforeBracket(tournament);
    if (section.hidden || !updateSignature(section, [entry, entrantCount])) return;
    section.open ||= entry === "code" && entrantCount === 0;
    // After a failure, the next render tries again.
    this.#removeUsedCodes().catch(() => updateSignature(section, null));
  }

  async #removeUsedCodes() {
    const displayedCodes = this.#codes;
    if (displayedCodes.length === 0) return;
    const { codes } = await sendTournamentAction(this.#id, this.#organizer, {
      action: "list_codes",
    });
    const unusedCodes = new Set(codes);
    // Further codes may have been created during the request.
    const usedCodes = new Set(displayedCodes.filter((code) => !unusedCodes.has(code)));
    if (!this.#codes.some((code) => usedCodes.has(code))) return;
    this.#showCodes(
      this.#codes.filter((code) => !usedCodes.has(code)),
      "These codes have all been used.",
    );
  }

  /** @param {Tournament} tournament */
  #renderPendingEntrants(tournament) {
    const list = getElement("pending");
    const entrants = tournament.unranked
      .filter(({ status }) => status === "pending" && isBeforeBracket(tournament))
      .slice(0, MAX_PENDING_ROWS);
    if (!updateSignature(list, entrants)) return;
    list.replaceChildren(
      ...entrants.map((entrant) => {
        const [approve, refuse] = getEntrantCommands(tournament, entrant);
        return createElement(
          "li",
          {},
          createElement("bdi", {}, entrant.name),
          this.runner.createButton(approve, "Approve"),
          this.runner.createButton(refuse, "Refuse"),
        );
      }),
    );
  }

  async #pinScene() {
    const parameters = { action: "pin", scene: this.#sceneField.value };
    await this.runner.run({ label: "Pin the scene", parameters });
    // After a failure, the next render restores the field.
    updateSignature(this.#sceneField, null);
  }

  /** @param {Record<string, unknown>} parameters */
  async #sendAction(parameters) {
    const { codes } = await sendTournamentAction(this.#id, this.#organizer, parameters);
    if (codes) this.#showCodes(codes, "There are no unused codes.");
    this.#onChanged();
  }

  #formatCodeLinks() {
    const joinLink = getElement("join-link").textContent;
    return this.#codes.map((code) => `${joinLink}?code=${code}\n`).join("");
  }

  /** @param {string[]} codes @param {string} emptyText */
  #showCodes(codes, emptyText) {
    const downloadLink = getElement("download-codes", HTMLAnchorElement);
    this.#codes = codes;
    getElement("code-output").hidden = false;
    setText(getElement("code-list"), codes.join(" ") || emptyText);
    URL.revokeObjectURL(downloadLink.href);
    downloadLink.href = URL.createObjectURL(new Blob([this.#formatCodeLinks()]));
  }
}
