import { sql } from "drizzle-orm";
import { type Db, defineTool, prepared } from "../../../src/define.js";
import { dollars } from "../carrier.js";
import { appByName, mmsWorks, requestById, simStatus, speedOf, theApn, thePhone } from "../handset.js";
import { apps, ONLY_ROW, PERMISSIONS, type Phone } from "../schema.js";
import { appInput, noInput } from "./inputs.js";
import { noSuchApp, onOff, statusBar } from "./screens.js";

const SIM_WORDS = {
  active: "The SIM card is working.",
  missing: "The SIM card is not detected.",
  locked_pin: "The SIM card is locked with a PIN.",
  locked_puk: "The SIM card is locked and needs a PUK code.",
};

const GOOD_FOR = {
  "Very Poor": "Even simple pages will struggle.",
  Poor: "Messages get through, but pages are slow.",
  Fair: "Enough for browsing, but video may stall.",
  Good: "Enough for most video.",
  Excellent: "Enough for anything.",
};

const appNames = prepared((db) => db.select({ name: apps.app_name }).from(apps).orderBy(sql`rowid`).prepare());

function check(name: string, description: string, read: (db: Db) => string) {
  return defineTool({ name, description, owner: "user", effect: "read", input: noInput, run: (_, { db }) => read(db) });
}

const setting = (name: string, description: string, read: (phone: Phone) => string) =>
  check(name, description, (db) => read(thePhone.get(db)));

function appCheck(name: string, description: string) {
  return defineTool({
    name,
    description,
    owner: "user",
    effect: "read",
    input: appInput,
    run({ app_name }, { db }) {
      const app = appByName.get(db, app_name);
      if (!app) return noSuchApp(app_name);
      const granted = PERMISSIONS.filter((permission) => app[permission]);
      return `Permissions of ${app_name}: ${granted.join(", ") || "none"}.`;
    },
  });
}

function wifiWords(phone: Phone): string {
  if (!phone.wifi_enabled) return "Wi-Fi is off.";
  if (!phone.wifi_connected) return "Wi-Fi is on, but not connected.";
  return `Wi-Fi is connected to ${phone.wifi_ssid ?? "a network"}, with ${phone.wifi_signal_strength} signal.`;
}

function vpnWords(phone: Phone): string {
  if (!phone.vpn_connected)
    return phone.vpn_enabled_setting ? "The VPN is enabled, but not connected." : "The VPN is off.";
  return `The VPN is connected to ${phone.vpn_server_address} over ${phone.vpn_protocol}. Its performance is ${phone.vpn_performance}.`;
}

export const phoneChecks = [
  check("check_status_bar", "Look at the icons at the top of your phone's screen.", statusBar),
  setting(
    "check_network_status",
    "See airplane mode, the SIM card, the connection, and the mobile data, data roaming and Wi-Fi switches.",
    (phone) =>
      [
        `Airplane mode is ${onOff(phone.airplane_mode)}.`,
        SIM_WORDS[simStatus(phone)],
        `Connection: ${phone.network_connection_status}.`,
        `Signal: ${phone.network_signal_strength}.`,
        `Network type: ${phone.network_technology_connected}.`,
        `Mobile data is ${onOff(phone.data_enabled)}.`,
        `Data roaming is ${onOff(phone.roaming_enabled)}.`,
        wifiWords(phone),
      ].join("\n"),
  ),
  setting(
    "check_network_mode_preference",
    "See which kinds of network your phone is set to use.",
    (phone) => `The preferred network mode is ${phone.network_mode_preference}.`,
  ),
  check("run_speed_test", "Measure the speed of your mobile data.", (db) => {
    const { mbps, rating } = speedOf(db);
    if (rating === "No Connection") return "Speed test: No Connection.";
    return `Speed test: ${mbps.toFixed(2)} Mbps, rated ${rating}. ${GOOD_FOR[rating]}`;
  }),
  setting("check_sim_status", "See whether the SIM card is working.", (phone) => SIM_WORDS[simStatus(phone)]),
  setting(
    "check_data_restriction_status",
    "See whether data saver is on.",
    (phone) => `Data saver is ${onOff(phone.data_saver_mode)}.`,
  ),
  check("check_apn_settings", "See the access point (APN) name and the MMSC URL for picture messages.", (db) => {
    const { apn_name, mmsc_url } = theApn.get(db);
    return `APN name: ${apn_name}\nMMSC URL: ${mmsc_url || "not set"}`;
  }),
  setting("check_wifi_status", "See whether Wi-Fi is on and connected.", wifiWords),
  setting(
    "check_wifi_calling_status",
    "See whether Wi-Fi calling is on.",
    (phone) => `Wi-Fi calling is ${onOff(phone.wifi_calling_enabled)}.`,
  ),
  setting("check_vpn_status", "See whether a VPN is connected, and how well it performs.", vpnWords),
  check("check_installed_apps", "List the apps on your phone.", (db) => {
    const names = appNames(db)
      .all()
      .map(({ name }) => name);
    return `Installed apps: ${names.join(", ") || "none"}.`;
  }),
  appCheck("check_app_status", "Open an app's information page."),
  appCheck("check_app_permissions", "See which permissions an app has."),
  check("can_send_mms", "Try to send a picture message (MMS).", (db) =>
    mmsWorks(db) ? "The picture message was sent." : "The picture message could not be sent.",
  ),
  check("check_payment_request", "See whether the carrier has asked you to pay a bill.", (db) => {
    const request = requestById.get(db, ONLY_ROW);
    if (!request) return "There is no payment request.";
    return `There is a request to pay ${dollars(request.amount_due)} for bill ${request.bill_id}.`;
  }),
];
