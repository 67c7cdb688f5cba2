import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Db } from "../../src/define.js";
import { rowsBy } from "./queries.js";
import { apn, apps, coverage, ONLY_ROW, type Phone, paymentRequest, phone, surroundings } from "./schema.js";

function onlyRow<Table extends SQLiteTable>(table: Table, id: SQLiteColumn) {
  const byId = rowsBy(table, id);
  return {
    get(db: Db): Table["$inferSelect"] {
      const row = byId.get(db, ONLY_ROW);
      if (!row) throw new Error(`the seed needs one row with id ${ONLY_ROW} in each of phone, apn and surroundings`);
      return row;
    },
    update: (db: Db, changes: Partial<Table["$inferSelect"]>) => byId.update(db, ONLY_ROW, changes),
  };
}

export const thePhone = onlyRow(phone, phone.id);
export const theApn = onlyRow(apn, apn.id);
export const theSurroundings = onlyRow(surroundings, surroundings.id);
export const requestById = rowsBy(paymentRequest, paymentRequest.id);
export const appByName = rowsBy(apps, apps.app_name);
const coverageOf = rowsBy(coverage, coverage.technology);

export const DEFAULT_APN = {
  apn_name: "internet",
  reset_at_reboot: false,
  mms_apn: "mms",
  mmsc_url: "http://mms.carrier.com/mms/wapenc",
  mms_proxy: null,
  mms_port: null,
} as const;

export const DEFAULT_COVERAGE = { "2G": "poor", "3G": "fair", "4G": "good", "5G": "excellent" } as const;

export const DEFAULT_APPS = [
  { app_name: "messaging", sms: true, storage: true, phone: true, network: false },
  { app_name: "browser", sms: false, storage: true, phone: false, network: true },
];

export const NO_SERVICE = {
  network_connection_status: "no_service",
  network_technology_connected: "none",
  network_signal_strength: "none",
} as const;

export const NO_WIFI = { wifi_connected: false, wifi_ssid: null, wifi_signal_strength: "none" } as const;

const TECHNOLOGY_OF_MODE = { "4g_5g_preferred": "5G", "4g_only": "4G", "3g_only": "3G", "2g_only": "2G" } as const;
const BASE_MBPS = { none: 0, "2G": 0.25, "3G": 3, "4G": 55, "5G": 275 };
const SIGNAL_FACTOR = { none: 0, poor: 0.2, fair: 0.5, good: 0.8, excellent: 1 };

export const simStatus = (phone: Phone) => (phone.sim_card_missing ? "missing" : phone.sim_card_status);

function connectionFor(db: Db, phone: Phone): Partial<Phone> {
  const usable = simStatus(phone) === "active" && !phone.airplane_mode;
  if (!usable || theApn.get(db).apn_name === "broken" || !theSurroundings.get(db).line_active) return NO_SERVICE;
  const signalOf = (technology: string) => coverageOf.get(db, technology)?.signal ?? "none";
  const wanted = TECHNOLOGY_OF_MODE[phone.network_mode_preference];
  const technology = wanted === "5G" && signalOf("5G") === "none" ? "4G" : wanted;
  return {
    network_connection_status: "connected",
    network_technology_connected: technology,
    network_signal_strength: signalOf(technology),
  };
}

/** Changes settings, then looks for the network. The connection is stored, so only a search brings it back. */
export function search(db: Db, changes: Partial<Phone> = {}): void {
  thePhone.update(db, { ...changes, ...connectionFor(db, { ...thePhone.get(db), ...changes }) });
}

export function setAirplaneMode(db: Db, on: boolean): void {
  search(db, { airplane_mode: on, ...NO_WIFI, ...(on && { vpn_connected: false }) });
}

export function dataWorks(db: Db, phone = thePhone.get(db)): boolean {
  const { is_abroad, roaming_allowed, mobile_data_usage_exceeded } = theSurroundings.get(db);
  return (
    !phone.airplane_mode &&
    phone.network_signal_strength !== "none" &&
    phone.network_connection_status !== "no_service" &&
    (!is_abroad || (phone.roaming_enabled && roaming_allowed)) &&
    phone.data_enabled &&
    !mobile_data_usage_exceeded
  );
}

export function speedOf(db: Db) {
  const phone = thePhone.get(db);
  if (!dataWorks(db, phone)) return { mbps: 0, rating: "No Connection" } as const;
  const penalty =
    (phone.vpn_connected && phone.vpn_performance === "poor" ? 0.1 : 1) * (phone.data_saver_mode ? 0.2 : 1);
  const exact = BASE_MBPS[phone.network_technology_connected] * SIGNAL_FACTOR[phone.network_signal_strength] * penalty;
  const mbps = Number(exact.toFixed(2));
  const rating = mbps < 1 ? "Very Poor" : mbps < 5 ? "Poor" : mbps < 25 ? "Fair" : mbps < 100 ? "Good" : "Excellent";
  return { mbps, rating } as const;
}

export function mmsWorks(db: Db): boolean {
  const phone = thePhone.get(db);
  const messaging = appByName.get(db, "messaging");
  return (
    dataWorks(db, phone) &&
    phone.network_technology_connected !== "2G" &&
    !(phone.wifi_calling_enabled && phone.wifi_calling_mms_over_wifi) &&
    Boolean(theApn.get(db).mmsc_url && messaging?.sms && messaging.storage)
  );
}
