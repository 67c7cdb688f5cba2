// What `tausim/domains/airline` exports.
import { withData } from "../common/with-data.js";
import domain from "./index.js";

export {
  departures,
  flights,
  legs,
  passengers,
  paymentMethods,
  payments,
  reservations,
  savedPassengers,
  users,
} from "./schema.js";

export default withData(domain);
