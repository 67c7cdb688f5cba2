import { useState } from "preact/hooks";

/** A browser may refuse a page its storage. */
export function ifAllowed<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

const YEAR_SECONDS = 365 * 24 * 3600;

/** Lasts through a reload, and no other tab sees it. */
export const inTab = {
  get: (name: string) => ifAllowed(() => sessionStorage.getItem(`tausim.${name}`)) ?? undefined,
  set: (name: string, value: string) => ifAllowed(() => sessionStorage.setItem(`tausim.${name}`, value)),
};

/** In a cookie, since other storage is lost when the viewer starts on another port. */
export const inBrowser = {
  get: (name: string) =>
    ifAllowed(() => new URLSearchParams(document.cookie.replaceAll("; ", "&")).get(`tausim.${name}`)) ?? undefined,
  set: (name: string, value: string) =>
    ifAllowed(() => {
      // biome-ignore lint/suspicious/noDocumentCookie: the first drawing cannot wait for the Cookie Store API.
      document.cookie = `${new URLSearchParams({ [`tausim.${name}`]: value })}; max-age=${YEAR_SECONDS}; samesite=strict`;
    }),
};

/** A choice of this tab. A new tab starts with the last one that was made in any. */
export function useRemembered(name: string): [string, (value: string) => void] {
  const [value, setValue] = useState(() => {
    const first = inTab.get(name) ?? inBrowser.get(name) ?? "";
    inTab.set(name, first);
    return first;
  });
  const remember = (next: string) => {
    inTab.set(name, next);
    inBrowser.set(name, next);
    setValue(next);
  };
  return [value, remember];
}
