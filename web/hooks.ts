import { useLayoutEffect, useState } from "preact/hooks";

/** Text that the browser keeps between visits, where it lets the page store any. */
export function useRemembered(name: string): [string, (value: string) => void] {
  const withStorage = <T>(use: (storage: Storage) => T): T | undefined => {
    try {
      return use(localStorage);
    } catch {
      return undefined;
    }
  };
  const key = `tausim.${name}`;
  const [value, setValue] = useState(() => withStorage((storage) => storage.getItem(key)) ?? "");
  const remember = (next: string) => {
    withStorage((storage) => storage.setItem(key, next));
    setValue(next);
  };
  return [value, remember];
}

const TYPED_INTO = "textarea, input:not([type=checkbox])";

/** Shortcuts by `KeyboardEvent.key`. They rest while a field is typed into, and Escape leaves the field. */
export function useKeys(actions: Record<string, () => void>): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const { target, key } = event;
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (target instanceof HTMLElement && target.matches(TYPED_INTO)) {
        if (key === "Escape") target.blur();
      } else if (actions[key]) {
        event.preventDefault();
        actions[key]();
      }
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}

const scrolledTo = new Map<string, number>();

/** Brings a page back to where it was left. Call it from the component that draws the page's content. */
export function useScrollMemory(page: string): void {
  useLayoutEffect(() => {
    scrollTo(0, scrolledTo.get(page) ?? 0);
    const remember = () => scrolledTo.set(page, scrollY);
    addEventListener("scroll", remember);
    return () => removeEventListener("scroll", remember);
  }, [page]);
}
