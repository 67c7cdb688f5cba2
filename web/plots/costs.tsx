import { dollars, percent } from "../../src/report/format.js";
import type { Interval } from "../../src/stats/intervals.js";
import { costAxis } from "./cost-axis.js";
import { Dot, LEFT, Legend, Plot, RIGHT, type Series, toneOf, WIDTH, y } from "./plot.js";

export interface Priced extends Series {
  cost: number;
  score: number;
  interval: Interval;
}

/** Keeps a dot at either end clear of the frame. */
const INSET = 14;

/** Scores against cost, with their intervals as whiskers. */
export function Costs({ points }: { points: Priced[] }) {
  const { ticks, place } = costAxis(points.map(({ cost }) => cost));
  const x = (cost: number) => LEFT + INSET + place(cost) * (WIDTH - LEFT - RIGHT - 2 * INSET);
  return (
    <Plot
      title="Score by cost"
      ticks={ticks.map((cost) => ({ x: x(cost), text: `$${cost}` }))}
      legend={<Legend series={points} numbered />}
    >
      {points.map((point) => {
        const { name, nth, cost, score, interval } = point;
        return (
          <g key={name} style={toneOf(point)}>
            <line class="whisker" x1={x(cost)} x2={x(cost)} y1={y(interval[0])} y2={y(interval[1])} />
            <Dot at={[x(cost), y(score)]} number={nth + 1} title={`${name}: ${percent(score)} for ${dollars(cost)}`} />
          </g>
        );
      })}
    </Plot>
  );
}
