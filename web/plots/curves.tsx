import { percent } from "../../src/report/format.js";
import type { Interval } from "../../src/stats/intervals.js";
import type { ByK } from "../../src/stats/metrics.js";
import { Dot, LEFT, Legend, Plot, RIGHT, type Series, toneOf, WIDTH, y } from "./plot.js";

export interface Curve extends Series {
  values: ByK;
  intervals?: ByK<Interval>;
}

/** With more trials than this, only every nth k gets a label, a dot and a whisker. */
const MARKED_KS = 10;

/** Figures against k. Intervals are whiskers, and `bounds` is a dashed box at each k. */
export function Curves({ curves, bounds, numbered }: { curves: Curve[]; bounds?: ByK<Interval>; numbered?: boolean }) {
  const ks = Object.keys(Object.assign({}, bounds, ...curves.map(({ values }) => values)));
  const step = (WIDTH - LEFT - RIGHT) / ks.length;
  const x = (k: string) => LEFT + (Number(k) - 0.5) * step;
  const apart = Math.min(numbered ? 14 : 8, (0.7 * step) / curves.length);
  const isMarked = (k: string) => k === "1" || Number(k) % Math.ceil(ks.length / MARKED_KS) === 0;
  const marked = <T,>(byK: ByK<T> = {}) => Object.entries(byK).filter(([k]) => isMarked(k));
  return (
    <Plot
      title={`${curves.map(({ name }) => name).join(" and ")} by k`}
      ticks={ks.filter(isMarked).map((k) => ({ x: x(k), text: `k = ${k}` }))}
      legend={
        <>
          <Legend series={curves} numbered={numbered} />
          {bounds && (
            <span class="key bounds">
              <i />
              pass^k bounds
            </span>
          )}
        </>
      }
    >
      {marked(bounds).map(([k, [low, high]]) => (
        <rect key={k} class="bounds" x={x(k) - 10} width={20} y={y(high)} height={y(low) - y(high)} />
      ))}
      {curves.map((curve, at) => {
        const { name, nth, values, intervals } = curve;
        const beside = (k: string) => x(k) + (at - (curves.length - 1) / 2) * apart;
        const points = Object.entries(values).map(([k, value]) => [beside(k), y(value)]);
        return (
          <g key={name} style={toneOf(curve)}>
            {marked(intervals).map(([k, [low, high]]) => (
              <line key={k} class="whisker" x1={beside(k)} x2={beside(k)} y1={y(low)} y2={y(high)} />
            ))}
            <polyline points={points.join(" ")} />
            {marked(values).map(([k, value]) => (
              <Dot
                key={k}
                at={[beside(k), y(value)]}
                number={numbered && k === "1" ? nth + 1 : undefined}
                title={`${name}: ${percent(value)} at k = ${k}`}
              />
            ))}
          </g>
        );
      })}
    </Plot>
  );
}
