import { innerCall } from "../../src/base/inner-call.js";
import type { JsonObject } from "../../src/base/json.js";
import type { FailureCause } from "../../src/grade/verdict.js";
import { Badge } from "../parts.js";
import { differingCells } from "./cells.js";

interface Props {
  table: string;
  rowKey: string;
  /** Null where the row does not exist. */
  sides: [JsonObject | null, JsonObject | null];
  of: keyof typeof WORDING;
}

const WORDING = {
  verdict: { heads: ["Expected", "Actual"], alone: ["missing", "not expected"], tones: ["good", "bad"], lone: "bad" },
  call: { heads: ["Before", "After"], alone: ["deleted", "added"], tones: ["old", "new"], lone: "new" },
} as const;

/** Two versions of a row: the columns that differ, or all of them when one version is absent. */
export function RowDiff({ table, rowKey, sides, of }: Props) {
  const { heads, alone, tones, lone } = WORDING[of];
  const [left, right] = sides;
  const present = ([0, 1] as const).filter((side) => sides[side]);
  return (
    <table class="diff">
      <thead>
        <tr>
          <th>
            {table} <b>{rowKey}</b>
          </th>
          {present.map((side) => (
            <th key={side}>{left && right ? heads[side] : <Badge tone={lone}>{alone[side]}</Badge>}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {differingCells(left ?? {}, right ?? {}).map(({ path, texts }) => (
          <tr key={path}>
            <td>{path}</td>
            {present.map((side) => (
              <td key={side}>{texts[side] && <span class={tones[side]}>{texts[side]}</span>}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The arguments that were called for, beside those that the call had instead. */
export function ArgumentDiff({ tool, expected, actual }: NonNullable<FailureCause["call"]>) {
  const wanted = innerCall(tool, expected);
  const made = actual ? innerCall(tool, actual).arguments : null;
  if (differingCells(wanted.arguments, made ?? {}).length === 0) return null;
  return (
    <RowDiff
      of="verdict"
      table={made ? "Argument" : "Call"}
      rowKey={made ? "" : wanted.name}
      sides={[wanted.arguments, made]}
    />
  );
}
