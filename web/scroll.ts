import { useLayoutEffect } from "preact/hooks";

const scrolledTo = new Map<string, number>();

/**
 * Brings a page back to where it was left. On a first visit it starts at the top, or where `arrive` takes it. Call it
 * from the component that draws the page's content.
 */
export function useScrollMemory(page: string, arrive?: () => void): void {
  useLayoutEffect(() => {
    scrollTo(0, scrolledTo.get(page) ?? 0);
    if (!scrolledTo.has(page)) arrive?.();
    const remember = () => scrolledTo.set(page, scrollY);
    addEventListener("scroll", remember);
    return () => removeEventListener("scroll", remember);
  }, [page]);
}
