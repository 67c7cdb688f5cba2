import type { ComponentChildren } from "preact";
import type { Usage } from "../src/base/usage.js";
import { addUsage } from "../src/base/usage.js";
import { dollars, percent, range } from "../src/report/format.js";
import type { Reliability } from "../src/stats/metrics.js";
import type { Loaded } from "./data.js";

export interface Parent {
  children?: ComponentChildren;
}

export const count = (value: number): string => value.toLocaleString("en-US");
export const words = (name: string): string => name.replaceAll("_", " ");
export const dateText = (iso: string): string =>
  new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** A price that is missing makes the sum "unknown". */
export function costText(usages: readonly Usage[]): string {
  const { calls, cost } = usages.reduce(addUsage);
  return calls === 0 && cost === 0 ? "no model" : dollars(cost);
}

export function Notice({ tone = "info", children }: Parent & { tone?: "info" | "warning" | "error" }) {
  return (
    <p class={`notice ${tone}`} role={tone === "error" ? "alert" : "note"}>
      {children}
    </p>
  );
}

/** Shows the value once it is there, under the error if there is one. */
export function Await<T>({ data, children }: { data: Loaded<T>; children: (value: T) => ComponentChildren }) {
  const { value, error } = data;
  return (
    <>
      {error && <Notice tone="error">{error}</Notice>}
      {value === undefined ? !error && <p class="loading">Loading…</p> : children(value)}
    </>
  );
}

export function Card({ title, aside, children }: Parent & { title: string; aside?: ComponentChildren }) {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside && <div class="muted">{aside}</div>}
      </header>
      {children}
    </section>
  );
}

export function Figure({ name, value, children }: Parent & { name: string; value: string }) {
  return (
    <div class="card figure">
      <span class="muted">{name}</span>
      <strong>{value}</strong>
      <span class="muted">{children}</span>
    </div>
  );
}

export function Table({ head, rows }: { head: ComponentChildren[]; rows: ComponentChildren[][] }) {
  return (
    <div class="scrolls">
      <table>
        <thead>
          <tr>
            {head.map((cell, at) => (
              <th key={at}>{cell}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, line) => (
            <tr key={line}>
              {row.map((cell, at) => (
                <td key={at}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A share, with its label beside it. */
export function Bar({ share, children }: Parent & { share: number }) {
  return (
    <span class="bar">
      <span class="track">
        <span style={{ width: `${share * 100}%` }} />
      </span>
      {children}
    </span>
  );
}

/** pass^k over its 95% interval. */
export function Score({ of, k }: { of: Pick<Reliability, "passHatK" | "intervals">; k: string }) {
  const [value, interval] = [of.passHatK[k], of.intervals.passHatK[k]];
  if (value === undefined || !interval) return <span class="muted">n/a</span>;
  const [low, high] = interval;
  return (
    <span class="bar score" title="With its 95% interval">
      <span class="track">
        <span style={{ left: `${low * 100}%`, width: `${(high - low) * 100}%` }} />
        <span style={{ left: `${value * 100}%` }} />
      </span>
      <span>
        {percent(value)}
        {k !== "1" && <span class="muted"> at k = {k}</span>} <small class="muted">{range(interval)}</small>
      </span>
    </span>
  );
}

export function Badge({ tone = "", children }: Parent & { tone?: string }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}
