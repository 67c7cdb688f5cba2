import { useLayoutEffect } from "preact/hooks";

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

/** How far a key scrolls, in windows. */
const SCROLLS: Record<string, number> = { ArrowDown: 0.05, ArrowUp: -0.05, PageDown: 0.75, PageUp: -0.75, " ": 0.75 };

/** A control that was clicked would take the keys that are meant to scroll. Only one reached with Tab keeps them. */
export function keepKeysForPage(): void {
  let isTabbing = false;
  const release = ({ target }: Event, controls: string) => {
    const control = !isTabbing && target instanceof Element && target.closest<HTMLElement>(controls);
    if (control) control.blur();
    return Boolean(control);
  };
  addEventListener("pointerdown", () => {
    isTabbing = false;
  });
  addEventListener("click", (event) => release(event, "button, summary, [type=checkbox]"));
  addEventListener("change", (event) => release(event, "select"));
  addEventListener("keydown", (event) => {
    isTabbing ||= event.key === "Tab";
    // A list that was closed with no new choice tells nobody, and so still has the focus.
    if (event.ctrlKey || event.metaKey || !release(event, "select")) return;
    event.preventDefault();
    scrollBy(0, (SCROLLS[event.key] ?? 0) * innerHeight);
  });
}
