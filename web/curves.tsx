import type { Interval } from "../src/stats/intervals.js";
import type { ByK } from "../src/stats/metrics.js";

export interface Curve {
  name: string;
  tone: "first" | "second";
  values: ByK;
  intervals?: ByK<Interval>;
}

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [520, 200, 34, 18, 8, 22];
/** With more trials than this, only every nth k gets a label, a dot and a whisker. */
const MARKED_KS = 10;

/** Figures against k. Intervals are whiskers, and `bounds` is a dashed box at each k. */
export function Curves({ curves, bounds }: { curves: Curve[]; bounds?: ByK<Interval> }) {
  const ks = Object.keys(bounds ?? curves[0]?.values ?? {}).map(Number);
  const step = (WIDTH - LEFT - RIGHT) / ks.length;
  const x = (k: number | string, nudge = 0) => LEFT + (Number(k) - 0.5) * step + nudge * 4;
  const y = (share: number) => TOP + (1 - share) * (HEIGHT - TOP - BOTTOM);
  const isMarked = (k: number | string) => Number(k) === 1 || Number(k) % Math.ceil(ks.length / MARKED_KS) === 0;
  const marked = <T,>(byK: ByK<T> = {}) => Object.entries(byK).filter(([k]) => isMarked(k));
  return (
    <figure class="curves">
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={`${curves.map(({ name }) => name).join(" and ")} by k`}
      >
        {[0, 0.25, 0.5, 0.75, 1].map((share) => (
          <g key={share}>
            <line class="rule" x1={LEFT} x2={WIDTH - RIGHT} y1={y(share)} y2={y(share)} />
            <text x={LEFT - 6} y={y(share) + 3} text-anchor="end">
              {share * 100}%
            </text>
          </g>
        ))}
        {ks.filter(isMarked).map((k) => (
          <text key={k} x={x(k)} y={HEIGHT - 5} text-anchor="middle">
            k = {k}
          </text>
        ))}
        {marked(bounds).map(([k, [low, high]]) => (
          <rect
            key={k}
            class="bounds"
            x={x(k, -2.5)}
            width={x(k, 2.5) - x(k, -2.5)}
            y={y(high)}
            height={y(low) - y(high)}
          />
        ))}
        {curves.map(({ name, tone, values, intervals }) => {
          const nudge = tone === "first" ? -1 : 1;
          const points = Object.entries(values).map(([k, value]) => [x(k, nudge), y(value)]);
          return (
            <g key={name} class={tone}>
              {marked(intervals).map(([k, [low, high]]) => (
                <line key={k} class="whisker" x1={x(k, nudge)} x2={x(k, nudge)} y1={y(low)} y2={y(high)} />
              ))}
              <polyline points={points.join(" ")} />
              {marked(values).map(([k, value]) => (
                <circle key={k} cx={x(k, nudge)} cy={y(value)} r={3.5} />
              ))}
            </g>
          );
        })}
      </svg>
      <figcaption>
        {curves.map(({ name, tone }) => (
          <span key={name} class={`key ${tone}`}>
            {name}
          </span>
        ))}
        {bounds && <span class="key bounds">pass^k bounds</span>}
      </figcaption>
    </figure>
  );
}
