/** A fresh path under `results/`. */
export function defaultRunPath(...labels: string[]): string {
  const time = new Date().toISOString().slice(0, 19).replaceAll(":", "-");
  const name = [time, ...labels.map((label) => label.replace(/[^\w.]+/g, "-").slice(-40))].join("_");
  return `results/${name}_${crypto.randomUUID().slice(0, 4)}.sqlite`;
}
