import type { LabelEdit } from "../../src/annotate/label-edit.js";
import { messageOf } from "../../src/base/errors.js";
import { addressOf } from "../../src/report/page/address.js";
import { request } from "../data.js";
import { ifAllowed } from "../remembered.js";
import { shared } from "../shared.js";

/** Which label is meant. `origin` tells a run from a later one of the same name. */
export interface Place extends Pick<LabelEdit, "episode" | "annotator"> {
  run: string;
  origin: string;
}

interface Edit extends Place, LabelEdit {
  madeAt: number;
}

const PREFIX = "tausim.unsaved.";
const RETRY_MS = 2000;
const GIVE_UP_MS = 60_000;

export const keyOf = ({ run, origin, episode, annotator }: Place): string =>
  PREFIX + JSON.stringify([run, origin, episode, annotator]);

/** What the browser's storage would not take. */
const unstored = new Map<string, Edit>();
/** Why the last try at each edit failed. */
export const failures = new Map<string, string>();
/** Edits that have reached their file, and when, by `performance.now`. */
export const delivered = new Map<string, (LabelEdit & { at: number })[]>();

function kept(): Map<string, Edit> {
  const stored = ifAllowed(() =>
    Object.entries(localStorage)
      .filter(([key]) => key.startsWith(PREFIX))
      .map(([key, text]): [string, Edit] => [key, JSON.parse(text)]),
  );
  return new Map([...(stored ?? []), ...unstored]);
}

/** The edits that no run file has yet. They are kept in the browser, so any tab can save them, also after a restart. */
export const outbox = shared(kept());

function refresh(): void {
  const waiting = kept();
  for (const [key, edit] of outbox.get()) {
    if (waiting.has(key)) continue;
    failures.delete(key);
    delivered.set(key, [...(delivered.get(key) ?? []), { ...edit, at: performance.now() }]);
  }
  outbox.set(waiting);
}

function forget(key: string): void {
  unstored.delete(key);
  ifAllowed(() => localStorage.removeItem(key));
}

async function deliver(key: string): Promise<void> {
  const edit = kept().get(key);
  if (!edit) return;
  const { run, origin, madeAt: _, ...body } = edit;
  try {
    const init = { method: "PUT", body: JSON.stringify(body), signal: AbortSignal.timeout(GIVE_UP_MS) };
    await request(addressOf("labels", { run, origin }), init);
    failures.delete(key);
    if (JSON.stringify(kept().get(key)) === JSON.stringify(edit)) forget(key);
  } catch (error) {
    failures.set(key, messageOf(error));
  }
  refresh();
}

let queue = Promise.resolve();
const queued = new Set<string>();

/** One after another, so that quick keys reach the file in order. */
function send(key: string): void {
  if (queued.has(key)) return;
  queued.add(key);
  queue = queue.then(() => {
    queued.delete(key);
    return deliver(key);
  });
}

/** Sets fields of a label, and clears those that are undefined. */
export function post(place: Place, label: LabelEdit["label"]): void {
  const key = keyOf(place);
  const earlier = kept().get(key);
  const fields = [...new Set([...(earlier?.fields ?? []), ...Object.keys(label)])];
  const edit = { ...place, label: { ...earlier?.label, ...label }, fields, madeAt: Date.now() };
  try {
    localStorage.setItem(key, JSON.stringify(edit));
    unstored.delete(key);
  } catch {
    unstored.set(key, edit);
  }
  refresh();
  send(key);
}

export function retry(): void {
  for (const key of kept().keys()) send(key);
}

export function discardFailed(): void {
  for (const key of failures.keys()) forget(key);
  failures.clear();
  outbox.set(kept());
}

/** Keeps trying for as long as the page is open. */
export function startDelivering(): void {
  addEventListener("storage", refresh);
  addEventListener("beforeunload", (event) => outbox.get().size > 0 && event.preventDefault());
  const sendWaiting = () => {
    // A fresh edit is left to the tab that made it, or this one could overtake that tab's next.
    for (const [key, { madeAt }] of kept()) if (Math.abs(Date.now() - madeAt) > RETRY_MS) send(key);
  };
  sendWaiting();
  setInterval(sendWaiting, RETRY_MS);
}
