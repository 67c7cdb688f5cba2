// What `tausim/domains/telecom` exports.
import { withData } from "../common/with-data.js";
import domain from "./index.js";

export {
  apn,
  apps,
  billItems,
  bills,
  coverage,
  customers,
  devices,
  lines,
  paymentMethods,
  paymentRequest,
  phone,
  plans,
  surroundings,
} from "./schema.js";

export default withData(domain);
