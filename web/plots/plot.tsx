import type { Parent } from "../parts.js";

export const [WIDTH, LEFT, RIGHT] = [520, 36, 18];
const [HEIGHT, TOP, BOTTOM] = [200, 10, 22];

export const y = (share: number): number => TOP + (1 - share) * (HEIGHT - TOP - BOTTOM);

export interface Series {
  name: string;
  /** Picks its colour. */
  nth: number;
}

/** Steps of the golden angle keep any number of hues apart. */
export const toneOf = ({ nth }: Series) => ({
  "--tone": `light-dark(oklch(52% 0.17 ${272 + nth * 137.5}), oklch(75% 0.14 ${272 + nth * 137.5}))`,
});

interface Props extends Parent {
  title: string;
  ticks: { x: number; text: string }[];
  legend: Parent["children"];
}

/** The frame of a plot of shares. */
export function Plot({ title, ticks, legend, children }: Props) {
  return (
    <figure class="plot">
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={title}>
        {[0, 0.25, 0.5, 0.75, 1].map((share) => (
          <g key={share}>
            <line class="rule" x1={LEFT} x2={WIDTH - RIGHT} y1={y(share)} y2={y(share)} />
            <text x={LEFT - 8} y={y(share) + 3} text-anchor="end">
              {share * 100}%
            </text>
          </g>
        ))}
        {ticks.map(({ x, text }) => (
          <text key={text} x={x} y={HEIGHT - 4} text-anchor="middle">
            {text}
          </text>
        ))}
        {children}
      </svg>
      <figcaption>{legend}</figcaption>
    </figure>
  );
}

/** With `numbered`, colour is not the only thing that tells many series apart. */
export function Legend({ series, numbered }: { series: Series[]; numbered?: boolean }) {
  return (
    <>
      {series.map((one) => (
        <span key={one.name} class="key" style={toneOf(one)}>
          <i>{numbered && one.nth + 1}</i>
          {one.name}
        </span>
      ))}
    </>
  );
}

export function Dot({ at: [cx, cy], number, title }: { at: [number, number]; number?: number; title: string }) {
  return (
    <g class="dot">
      <title>{title}</title>
      <circle cx={cx} cy={cy} r={number ? 6.5 : 3.5} />
      {number && (
        <text x={cx} y={cy + 3} text-anchor="middle">
          {number}
        </text>
      )}
    </g>
  );
}
