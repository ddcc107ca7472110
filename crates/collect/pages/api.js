// Talking to the server. Addresses are relative, so that a proxy may serve the study under a path.

/**
 * @typedef {object} StepBase
 * @property {string} name
 * @property {number} needs How many valid entries, keystrokes or plays.
 * @property {Record<string, number>} done How far each stored recording took it.
 *
 * @typedef {StepBase & {kind: "login", account: number, is_own: boolean, user_name: string, password: string}} Login
 * @typedef {StepBase & {kind: "phrase", task: string, instruction: string, text: string}} Phrase
 * @typedef {StepBase & {kind: "text", prompt: {answer?: string, copy?: string}}} FreeText
 * @typedef {"FruitNinja" | "CountrySearch" | "PuzzleSliding" | "GearMatching"} Scene
 * @typedef {StepBase & {kind: "touch", scene: Scene, play: number, seconds: number}} Game
 *
 * @typedef {object} Plan
 * @property {string} pseudonym
 * @property {string[]} choices The passwords to pick among, until one is picked.
 * @property {number} session The next one, from 1.
 * @property {number} sessions
 * @property {number | null} ended When the last one did.
 * @property {number} days_between_sessions
 * @property {(Login | Phrase | FreeText | Game)[]} steps
 *
 * @typedef {{language: "en" | "es", title: string, consent: string, sessions: number}} Study
 */

export class Refusal extends Error {
  /**
   * @param {number} status 0 if there was no answer from the study's server.
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {string} [token]
 * @param {unknown} [body]
 * @returns {Promise<any>}
 */
export async function request(method, path, token = "", body = undefined) {
  const headers = { "content-type": "application/json", authorization: `Bearer ${token}` };
  const options = {
    method,
    headers,
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(60_000),
  };
  const response = await fetch(`api/${path}`, options).catch(() => null);
  // A proxy or a hotel's portal may answer in the server's place, but not in its form.
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  throw new Refusal(response && answer?.error ? response.status : 0, answer?.error ?? "");
}

export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
