import { go, linkTo, type Route } from "../route.js";

export const showMessage = (at?: number | string): void =>
  document.getElementById(`message-${at}`)?.scrollIntoView({ block: "center" });

/** What makes a link choose a message. Back does not retrace such choices, but leaves the episode. */
export function choosing(at: number, route: Route) {
  const to = { ...route, message: String(at) };
  const onClick = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(to, { replace: true });
    // The message may be the chosen one already.
    showMessage(at);
  };
  return { href: linkTo(to), onClick };
}

export function MessageLink({ at, route }: { at: number; route: Route }) {
  return (
    <a class="tally" {...choosing(at, route)}>
      message {at}
    </a>
  );
}
