/** Every choice of at most `most` items, the empty one included. */
export function subsetsOf<T>(items: readonly T[], most: number): T[][] {
  const subsets: T[][] = [[]];
  for (const item of items)
    subsets.push(...subsets.filter(({ length }) => length < most).map((some) => [...some, item]));
  return subsets;
}
