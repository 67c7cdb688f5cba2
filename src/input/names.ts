/** A name without its case, spaces and punctuation, so that `Order ID`, `order_id` and `orderId` are one. */
export function looseName(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

const DATE = /(^|_)date($|_)|_(on|at)$|^(dob|due|birthday)$/;
const TIME = new RegExp(
  `(^|_)(${[
    "(birth|start|end|due|order)?(dates?|day|time)(stamp|time)?",
    "expir\\w+|deadline|born|dob|due|since|until|starts|ends",
    "created|updated|joined|ordered|shipped|delivered",
  ].join("|")})($|_)`,
);
const CODE =
  /(^|_)(ids?|no|nr|num|number|code|key|sku|upc|ean|gtin|isbn|barcode|imei|iccid|account|card|phone|tracking|part|model|serial|ref|reference|lot|batch|ver|version|rev|revision|build|firmware)$/;

/** What the name of a column or a fact says that it holds. A `time` may also be a duration or a weekday. */
export function namedAs(name: string): "date" | "time" | "code" | undefined {
  const words = name
    .replace(/\B[A-Z][a-z]|(?<=[a-z])[A-Z]/g, "_$&")
    .replace(/[\s-]+/g, "_")
    .toLowerCase();
  if (DATE.test(words)) return "date";
  if (CODE.test(words)) return "code";
  return TIME.test(words) ? "time" : undefined;
}
