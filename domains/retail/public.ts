// What `tausim/domains/retail` exports.
import { withData } from "../common/with-data.js";
import domain from "./index.js";

export {
  fulfillments,
  orderLines,
  orders,
  paymentMethods,
  products,
  requestItems,
  transactions,
  users,
  variants,
} from "./schema.js";

export default withData(domain);
