import { linkTo, type Route } from "../route.js";

export const showMessage = (at?: number | string): void =>
  document.getElementById(`message-${at}`)?.scrollIntoView({ block: "center" });

/** Scrolls on a click too, as the address does not change when the message is chosen already. */
export function MessageLink({ at, route }: { at: number; route: Route }) {
  return (
    <a class="tally" href={linkTo({ ...route, message: String(at) })} onClick={() => showMessage(at)}>
      message {at}
    </a>
  );
}
