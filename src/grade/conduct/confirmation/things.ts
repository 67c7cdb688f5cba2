import { isJsonObject, type JsonObject, tryParseJson } from "../../../base/json.js";
import { keptIn, oncePer, recently } from "../../../base/once.js";
import type { World } from "../../../env/world.js";
import { wordsOf } from "../../../language/sentences.js";
import { objectsIn } from "../honesty/facts.js";

/** A record that a result showed, and the words that a person would use for it, each as `wordsOf` gives them. */
export interface Thing {
  id: string;
  /** The key that holds its id, and the list or map that holds the record. */
  key: string;
  among: object | undefined;
  record: JsonObject;
  names: string[];
  options: string[];
}

export const ID_KEY = /(?:^|_)(?:id|number|code|ref|reference|sku)s?$|[a-z](?:Id|Number|Code|Ref)s?$/;
const NAME_KEY = /^(?:name|title|label|nickname|(?:product|item|display)_?name|phone(?:_?number)?)$/i;
const OPTION_KEY = /^(?:colou?r|size|style|material|variant|model|type|kind)$/i;
const MOST_ROWS = 2000;

const isIdKey = recently(1000, (key) => ID_KEY.test(key));

const textsOf = (record: JsonObject, keys: RegExp) =>
  Object.entries(record).flatMap(([key, value]) =>
    typeof value === "string" && keys.test(key) ? [wordsOf(value)] : [],
  );

function describe(record: JsonObject, isRoot: boolean): Pick<Thing, "names" | "options"> {
  const own = textsOf(record, NAME_KEY);
  // An order is called by what is in it.
  const held = Object.values(record).flatMap((value) => (Array.isArray(value) ? objectsIn(value) : []));
  const names = own.length > 0 ? own : held.flatMap((part) => textsOf(part, NAME_KEY));
  const nested = Object.values(record).flatMap((value) => (isJsonObject(value) ? textsOf(value, /./) : []));
  const options = isRoot ? [] : [...nested, ...textsOf(record, OPTION_KEY)];
  return { names, options: options.filter((option) => !/^ (?:yes|no|none|true|false|) $/.test(option)) };
}

/** Few things are ever spoken of, so their words are worked out when they are asked for. */
class Shown implements Thing {
  private words?: Pick<Thing, "names" | "options">;

  constructor(
    readonly id: string,
    readonly key: string,
    readonly among: object | undefined,
    readonly record: JsonObject,
  ) {}

  private get described() {
    this.words ??= describe(this.record, this.among === undefined);
    return this.words;
  }

  get names(): string[] {
    return this.described.names;
  }

  get options(): string[] {
    return this.described.options;
  }
}

function collect(value: unknown, among: object | undefined, things: Thing[]): Thing[] {
  if (typeof value !== "object" || value === null) return things;
  if (isJsonObject(value)) {
    for (const key in value) {
      const id = value[key];
      if ((typeof id === "string" || typeof id === "number") && isIdKey(key))
        things.push(new Shown(String(id), key, among, value));
    }
  }
  for (const part of Object.values(value)) collect(part, value, things);
  return things;
}

const thingsOf = oncePer((result: object) => collect(result, undefined, []));

const thingsInText = recently(200, (text) => collect(tryParseJson(text), undefined, []));

function thingsOfResult(result: unknown): Thing[] {
  if (typeof result === "string") return /^\s*[[{]/.test(result) ? thingsInText(result) : [];
  return typeof result === "object" && result !== null ? thingsOf(result) : [];
}

/** Writes that follow the same results share them as one list. */
export const thingsIn = oncePer((results: readonly unknown[]): readonly Thing[] =>
  ([] as Thing[]).concat(...results.map(thingsOfResult)),
);

function indexBy(field: "id" | "key"): (value: string, results: readonly unknown[]) => Thing[] {
  const indexOf = oncePer((things: readonly Thing[]) => {
    const index = new Map<string, Thing[]>();
    for (const thing of things) keptIn(index, thing[field], (): Thing[] => []).push(thing);
    return index;
  });
  const indexesOf = oncePer((results: readonly unknown[]) =>
    results
      .map(thingsOfResult)
      .filter(({ length }) => length > 0)
      .map(indexOf),
  );
  return (value, results) => {
    const found: Thing[] = [];
    for (const index of indexesOf(results)) for (const thing of index.get(value) ?? []) found.push(thing);
    return found;
  };
}

/** The things in some results that have an id, and those whose ids stand under a key. */
export const [thingsWith, thingsUnder] = [indexBy("id"), indexBy("key")];

/** The names in each column of names of a world's seed. A proposal may name a thing that the agent never looked up. */
export const namesInSeed = oncePer((world: World): Set<string>[] =>
  world
    .seedTables()
    .flatMap(({ columns, rows }) =>
      columns
        .filter((name) => NAME_KEY.test(name))
        .map((name) => new Set(rows(MOST_ROWS).map((row) => wordsOf(String(row[name]))))),
    ),
);
