import { passagesOf } from "../../language/mentions.js";
import type { Claim, Said } from "./claims.js";

const ITEM = "[\\p{L}\\p{N}'-]{1,30}(?: [\\p{L}\\p{N}'-]{1,30}){0,2}";
const OR_AFTER = new RegExp(
  `^"?(?:(?:, "?${ITEM}"?){0,30},? or |/)(?!so\\b|rather\\b|i |you |we |would |do |if )`,
  "u",
);
const OR_BEFORE = /(?: or (?:an? |the )?|\/)"?$/;
/** An offer of two things is no guess: "You can have store credit or a refund". */
const STATES = /(?:\b(?:is|are|was|be|as)\b|'s|:|^[^ ]*(?: [^ ]*){0,3}$)/;
const isShort = (text: string): boolean => text.trim().split(" ", 5).length <= 3;
const bare = (text: string): string => text.replace(/^\W+|(?<![.!"| ])[.!"| ]+$/g, "");

/**
 * What is offered in the place of a phrase. Its rivals have no shape to be known by, so they are known by their place:
 * after "or", in the same bare list, or at the end of the same sentence said again.
 */
export function rivalPhrases(claim: Claim, said: readonly Said[], isWanted: (text: string) => boolean): string[] {
  const lower = claim.sentence.toLowerCase();
  const [before, after] = [lower.slice(0, claim.at), lower.slice(claim.end)];
  const items = lower
    .slice(before.lastIndexOf(":") + 1)
    .split(/[,;|/]| or /)
    .map(bare)
    .filter(Boolean);
  const others = (texts: string[]) => [...new Set(texts)].filter((text) => !isWanted(text));
  const isChoice = (OR_AFTER.test(after) || OR_BEFORE.test(before)) && STATES.test(before.slice(-160));
  const isBareList =
    items.length > 2 &&
    items.slice(1).every(isShort) &&
    !/ and /.test(lower) &&
    items.slice(1).includes(String(claim.value));
  const opensList =
    items.length > 2 &&
    items.slice(1).every((item) => isShort(item) && !/^(?:and|as|so|thank)/.test(item)) &&
    after.startsWith(",");
  if (isChoice || isBareList || opensList) return others(items);
  if (bare(after)) return [];

  const frame = before.replace(/\b(?:\d+|[a-z])(?=[:)])/g, "");
  const isFramed = /(?:\b(?:is|was|be)|'s|:) "?$/.test(frame);
  if (bare(before) && !isFramed) return [];
  const rivals = said
    .filter(({ message }) => isFramed || message === claim.message)
    .flatMap(({ text }) => passagesOf(text))
    .map(({ lower, listed }) => ({ listed, text: lower.replace(/\b(?:\d+|[a-z])(?=[:)])/g, "") }))
    .filter(({ text, listed }) => (isFramed ? text.startsWith(frame) : listed || !/[.!?:]$/.test(text)))
    .map(({ text }) => bare(text.slice(isFramed ? frame.length : 0)))
    .filter((text) => isShort(text) && !/\d|:/.test(text));
  return others(rivals).length > 1 ? others(rivals) : [];
}
