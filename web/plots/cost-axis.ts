/** Prices that lie further apart than this would crowd the cheap runs together on an even scale. */
const EVEN_UP_TO = 20;

const round = (value: number) => Number(value.toPrecision(6));

/** Round ticks around some costs, of which one is above 0, and where a cost lies from the first (0) to the last (1). */
export function costAxis(costs: readonly number[]): { ticks: number[]; place(cost: number): number } {
  const [least, most] = [Math.min(...costs), Math.max(...costs)];
  if (least > 0 && most / least > EVEN_UP_TO) {
    const [from, to] = [Math.floor(Math.log10(least)), Math.ceil(Math.log10(most))];
    return {
      ticks: Array.from({ length: to - from + 1 }, (_, at) => round(10 ** (from + at))),
      place: (cost) => (Math.log10(cost) - from) / (to - from),
    };
  }
  const unit = 10 ** Math.floor(Math.log10(most / 5));
  const step = unit * ([1, 2, 5].find((times) => 5 * times * unit >= most) ?? 10);
  const steps = Math.ceil(round(most / step));
  return {
    ticks: Array.from({ length: steps + 1 }, (_, at) => round(at * step)),
    place: (cost) => cost / (steps * step),
  };
}
