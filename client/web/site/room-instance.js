// Wraps a `struct room_instance`, performs its network I/O, and ticks it on every animation frame.
// bindings/room_exports.h documents the methods that only forward their arguments.
import { drawPixels, openInstances } from "./display.js";
import { ROOT_URL } from "./dom.js";
import { InputLog } from "./input-log.js";
import { createFetchPoller, createServerConnection } from "./network.js";
import { loadItem, options } from "./storage.js";
import { CONSTANTS, callbacksByHandle, copyToWasm, readJson, readString } from "./wasm.js";
import { wasm as sharedExports } from "./wasm.js";

/** @typedef {import("./network.js").ServerConnection} ServerConnection */
/** @typedef {import("./wasm.js").Pointer} Pointer */
/**
 * @typedef {{
 *   memory: WebAssembly.Memory,
 *   room_new(baseUrl: Pointer, randomSeed: number): Pointer,
 *   room_free(room: Pointer): void,
 *   room_prepare_player(room: Pointer, localIndex: number, gameId: Pointer, inputs: Pointer,
 *                       inputCount: number): Pointer,
 *   room_start(room: Pointer, type: number, code: Pointer, mode: number, ruleset: Pointer,
 *              durationSeconds: number, levelCount: number, botCount: number, name: Pointer,
 *              token: Pointer): void,
 *   room_add_local_player(room: Pointer, name: Pointer, token: Pointer): void,
 *   room_get_local_player_count(room: Pointer): number,
 *   room_set_match(room: Pointer, matchId: Pointer, mode: number, ruleset: Pointer,
 *                  durationSeconds: number, levelCount: number, state: number): void,
 *   room_add_match_player(room: Pointer, name: Pointer, gameId: Pointer, rank: number,
 *                         score: number, finishFrame: number, progress: number, outcome: number,
 *                         oldRating: number, newRating: number): void,
 *   room_start_playback(room: Pointer): void,
 *   room_set_control(room: Pointer, localIndex: number, controlId: number,
 *                    direction: number): void,
 *   room_release_controls(room: Pointer): void,
 *   room_execute_action(room: Pointer, action: number): void,
 *   room_send_chat(room: Pointer, text: Pointer): number,
 *   room_toggle_mute(room: Pointer, seatIndex: number): void,
 *   room_remove_player(room: Pointer, seatIndex: number): void,
 *   room_seek(room: Pointer, position: number): void,
 *   room_advance(room: Pointer, nowMs: number): number,
 *   room_render_game(room: Pointer, gameIndex: number, hasGhostMarkers: boolean,
 *                    hasReducedFlashing: boolean): Pointer,
 *   room_render_audio(room: Pointer): Pointer,
 *   room_should_connect(room: Pointer, localIndex: number, nowMs: number): number,
 *   room_connect(room: Pointer, localIndex: number, nowMs: number): void,
 *   room_receive_message(room: Pointer, localIndex: number, message: Pointer, size: number,
 *                        nowMs: number): void,
 *   room_has_timed_out(room: Pointer, localIndex: number, nowMs: number): number,
 *   room_on_connection_lost(room: Pointer, localIndex: number, nowMs: number): void,
 *   room_begin_fetch(room: Pointer, slotIndex: number): Pointer,
 *   room_finish_fetch(room: Pointer, slotIndex: number, body: Pointer, size: number): void,
 *   room_get_constants(): Pointer,
 *   room_get_status(room: Pointer): Pointer,
 *   room_get_chat_lines(room: Pointer): Pointer,
 *   room_get_games(room: Pointer): Pointer,
 *   room_get_stored_result(room: Pointer): Pointer,
 * }} RoomExports
 */
/**
 * client/core/room/room_status.h documents the fields.
 * @typedef {{action: string, label: string, isPrimary: boolean}} RoomButton
 * @typedef {{name: string, stateText: string, tallyText: string, isLocal: boolean, isBot: boolean,
 *   isReady: boolean, isConnected: boolean, isMuted: boolean, canRemove: boolean}} Seat
 * @typedef {{rank: number, name: string, scoreText: string, detailText: string,
 *   playerIndex: number, isLocal: boolean}} Standing
 * @typedef {{rulesText: string, headline: string, standings: Standing[]}} MatchSummary
 * @typedef {MatchSummary & {phase: "connecting" | "matchmaking" | "lobby" | "countdown" |
 *   "playing" | "result" | "playback" | "left" | "failed", error: string,
 *   errorType: "not-found" | "denied" | "limit" | "password" | "other", title: string,
 *   banner: string, clockText: string, notice: string, code: string, mode: string,
 *   matchLink: string, isSpectator: boolean, isOffline: boolean, canChat: boolean,
 *   canAddLocalPlayer: boolean, spectatorCount: number, chatRevision: number,
 *   buttons: RoomButton[], seats: Seat[],
 *   playback: {position: number, frameCount: number, speedPercent: number,
 *   isPaused: boolean}}} RoomStatus
 * @typedef {{id: number, name: string, text: string, isLocal: boolean}} ChatLine
 * @typedef {{name: string, role: number, x: number, y: number, heldDirection: number,
 *   isLocal: boolean}} Actor
 * @typedef {{name: string, caption: string, rank: number, isLocal: boolean,
 *   actors: Actor[]}} RoomGame
 * @typedef {{type: "create" | "join" | "spectate" | "quick", code: string, mode: string,
 *   ruleset?: string, durationSeconds: number, levelCount: number, botCount: number}} RoomRequest
 * @typedef {{name: string, handle: Pointer, connection: ServerConnection,
 *   inputLog: InputLog}} LocalPlayer
 */

const wasm = /** @type {RoomExports} */ (/** @type {unknown} */ (sharedExports));

/**
 * @type {{fetchSlotCount: number, actions: string[], modes: string[],
 *   requestTypes: Record<string, number>, states: Record<string, number>,
 *   outcomes: Record<string, number>}}
 */
export const ROOM_CONSTANTS = readJson(wasm.room_get_constants());

/** Returns the storage key that identifies a player's unfinished race. @param {string} name */
const getRaceKey = (name) => `race.${name.toLowerCase()}`;

export class RoomInstance {
  #handle = wasm.room_new(
    copyToWasm(ROOT_URL.href.slice(0, -1)),
    crypto.getRandomValues(new Uint32Array(1))[0],
  );
  /** Called after each tick. @type {(hasNewFrame: boolean) => void} */
  onTick = () => {};
  /** Called when the server accepts or changes a name. @type {(name: string, formerName: string) => void} */
  onNameAccepted = () => {};

  /** By local index. @type {LocalPlayer[]} */
  #players = [];
  #pollFetches = createFetchPoller(
    ROOM_CONSTANTS.fetchSlotCount,
    (slotIndex) => {
      const path = wasm.room_begin_fetch(this.#handle, slotIndex);
      return path ? readString(path) : "";
    },
    (slotIndex, body) => {
      if (!openInstances.has(this)) return;
      wasm.room_finish_fetch(this.#handle, slotIndex, copyToWasm(body), body.length);
    },
  );

  #connectionFactory;

  constructor(connectionFactory = createServerConnection) {
    this.#connectionFactory = connectionFactory;
    openInstances.add(this);
  }

  close() {
    openInstances.delete(this);
    this.#closePlayers(0);
    wasm.room_free(this.#handle);
  }

  /** In local index order. A guest's name is empty until the server has accepted it. */
  get localNames() {
    return this.#players.map(({ name }) => name);
  }

  /** @param {RoomRequest} request @param {string} name @param {string} token */
  start({ type, code, mode, ruleset = "", durationSeconds, levelCount, botCount }, name, token) {
    const { connection } = this.#createPlayer(name);
    wasm.room_start(
      this.#handle,
      ROOM_CONSTANTS.requestTypes[type],
      copyToWasm(code),
      ROOM_CONSTANTS.modes.indexOf(mode),
      copyToWasm(ruleset),
      durationSeconds,
      levelCount,
      botCount,
      copyToWasm(name),
      copyToWasm(token),
    );
    connection.open();
  }

  /** Does nothing unless the status allows it. @param {string} name @param {string} token */
  addLocalPlayer(name, token) {
    if (!this.getStatus().canAddLocalPlayer) return;
    const { connection } = this.#createPlayer(name);
    wasm.room_add_local_player(this.#handle, copyToWasm(name), copyToWasm(token));
    connection.open();
  }

  /** @param {import("./api.js").Match} match @returns {MatchSummary} its result */
  startPlayback(match) {
    wasm.room_set_match(
      this.#handle,
      copyToWasm(match.match),
      ROOM_CONSTANTS.modes.indexOf(match.mode),
      copyToWasm(match.ruleset),
      match.seconds ?? 0,
      match.levels ?? 0,
      ROOM_CONSTANTS.states[match.state],
    );
    for (const player of [...match.players].sort((a, b) => a.seat - b.seat)) {
      wasm.room_add_match_player(
        this.#handle,
        copyToWasm(player.name),
        copyToWasm(player.run ?? ""),
        player.rank ?? 0,
        player.score,
        player.finish_frame ?? 0,
        player.progress ?? 0,
        ROOM_CONSTANTS.outcomes[player.outcome],
        player.old_rating ?? 0,
        player.new_rating ?? 0,
      );
    }
    wasm.room_start_playback(this.#handle);
    return readJson(wasm.room_get_stored_result(this.#handle));
  }

  /** @returns {RoomStatus} */
  getStatus() {
    return readJson(wasm.room_get_status(this.#handle));
  }

  /** @returns {ChatLine[]} */
  getChatLines() {
    return readJson(wasm.room_get_chat_lines(this.#handle));
  }

  /** @returns {RoomGame[]} */
  getGames() {
    return readJson(wasm.room_get_games(this.#handle));
  }

  /** @param {string} action one of `ROOM_CONSTANTS.actions` */
  executeAction(action) {
    wasm.room_execute_action(this.#handle, ROOM_CONSTANTS.actions.indexOf(action));
  }

  /** @param {string} text */
  sendChat(text) {
    return wasm.room_send_chat(this.#handle, copyToWasm(text)) !== 0;
  }

  /** @param {number} seatIndex */
  toggleMute(seatIndex) {
    wasm.room_toggle_mute(this.#handle, seatIndex);
  }

  /** @param {number} seatIndex */
  removePlayer(seatIndex) {
    wasm.room_remove_player(this.#handle, seatIndex);
  }

  /** @param {number} position */
  seek(position) {
    wasm.room_seek(this.#handle, position);
  }

  /** @param {number} localIndex @param {number} controlId @param {number} direction */
  setControl(localIndex, controlId, direction) {
    wasm.room_set_control(this.#handle, localIndex, controlId, direction);
  }

  releaseControls() {
    wasm.room_release_controls(this.#handle);
  }

  flushInputLogs() {
    this.#players.forEach(({ inputLog }) => inputLog.flush());
  }

  /** Returns a view of the next frame's samples, valid until the next call into the module. */
  renderAudio() {
    const address = wasm.room_render_audio(this.#handle);
    return new Int16Array(wasm.memory.buffer, address, CONSTANTS.samplesPerFrame);
  }

  /** @param {CanvasRenderingContext2D} context @param {number} gameIndex in `getGames()` */
  drawGame(context, gameIndex) {
    const { ghostMarks, lessFlashing } = options;
    drawPixels(context, wasm.room_render_game(this.#handle, gameIndex, ghostMarks, lessFlashing));
  }

  /** @param {number} nowMs */
  tick(nowMs) {
    this.#closeRefusedPlayers();
    for (const [localIndex, { connection }] of this.#players.entries()) {
      if (connection.hasSocket && wasm.room_has_timed_out(this.#handle, localIndex, nowMs)) {
        connection.abort();
      }
      connection.reconnectIfDue();
    }
    const hasNewFrame = wasm.room_advance(this.#handle, nowMs) !== 0;
    this.#closeRefusedPlayers();
    this.#pollFetches();
    this.onTick(hasNewFrame);
  }

  /** @param {string} name */
  #createPlayer(name) {
    const localIndex = this.#players.length;
    const gameId = loadItem(getRaceKey(name))?.id ?? "";
    const inputLog = new InputLog(gameId, getRaceKey(name));
    const inputs = inputLog.getInputs();
    const [idAddress, inputsAddress] = [gameId, inputs].map(copyToWasm);
    /** @type {LocalPlayer} */
    const player = {
      name,
      inputLog,
      handle: wasm.room_prepare_player(
        this.#handle,
        localIndex,
        idAddress,
        inputsAddress,
        inputs.length,
      ),
      connection: this.#createConnection(localIndex),
    };

    callbacksByHandle.set(player.handle, {
      sendMessage: (message) => {
        // Returning to a race requires every input that the server has, so they are stored first.
        player.inputLog.flush();
        player.connection.send(message);
      },
      persistInput: (direction) => player.inputLog.append(direction),
      saveName: (acceptedName, formerName) => {
        player.name = acceptedName;
        this.onNameAccepted(acceptedName, formerName);
      },
      createInputLog: (id) => {
        player.inputLog = new InputLog("", getRaceKey(player.name));
        player.inputLog.create({ id });
      },
      deleteInputLog: () => player.inputLog.delete(),
    });
    this.#players.push(player);
    return player;
  }

  /** @param {number} localIndex */
  #createConnection(localIndex) {
    const handle = this.#handle;
    /** @type {ServerConnection} */
    const connection = this.#connectionFactory({
      onOpening: () => wasm.room_connect(handle, localIndex, performance.now()),
      onMessage: (message) => {
        const address = copyToWasm(message);
        wasm.room_receive_message(handle, localIndex, address, message.length, performance.now());
        this.#closeRefusedPlayers();
      },
      onLost: () => {
        wasm.room_on_connection_lost(handle, localIndex, performance.now());
        this.#closeRefusedPlayers();
      },
      isReconnectDue: () =>
        this.#players[localIndex]?.connection === connection &&
        wasm.room_should_connect(handle, localIndex, performance.now()) !== 0,
    });
    return connection;
  }

  #closeRefusedPlayers() {
    this.#closePlayers(wasm.room_get_local_player_count(this.#handle));
  }

  /** @param {number} firstLocalIndex */
  #closePlayers(firstLocalIndex) {
    for (const { handle, connection, inputLog } of this.#players.splice(firstLocalIndex)) {
      inputLog.flush();
      connection.close();
      callbacksByHandle.delete(handle);
    }
  }
}
