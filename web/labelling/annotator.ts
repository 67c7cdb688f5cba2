import { useEffect, useState } from "preact/hooks";
import { IS_INLINED } from "../data.js";
import { inBrowser, inTab, useRemembered } from "../remembered.js";

/** Whose labels a tab makes. */
export interface Annotator {
  /** The typed name, or else `standIn`. It is empty until that is known. */
  name: string;
  typed: string;
  setTyped(name: string): void;
  /** The name of someone who gives none. */
  standIn: string;
}

/** The browser's own name, so that a person finds their labels again, with a number if an open tab has that one. */
async function claimStandIn(): Promise<string> {
  const first = inBrowser.get("stand-in") ?? `unnamed-${crypto.randomUUID().slice(0, 6)}`;
  inBrowser.set("stand-in", first);
  // A browser that refuses locks also refuses cookies, so each of its tabs has drawn another name.
  const { held = [] } = await navigator.locks.query().catch((): LockManagerSnapshot => ({}));
  let free = first;
  for (let nth = 2; held.some(({ name }) => name === free); nth++) free = `${first}-${nth}`;
  const name = inTab.get("stand-in") ?? free;
  inTab.set("stand-in", name);
  navigator.locks.request(name, { mode: "shared" }, () => new Promise(() => {})).catch(() => {});
  return name;
}

let claimed: Promise<string> | undefined;

export function useAnnotator(): Annotator {
  const [typed, setTyped] = useRemembered("annotator");
  const [standIn, setStandIn] = useState("");
  useEffect(() => {
    if (IS_INLINED) return;
    claimed ??= claimStandIn();
    claimed.then(setStandIn);
  }, []);
  return { name: typed.trim() || standIn, typed, setTyped, standIn };
}
