import type { Tool } from "../../../src/define.js";

const AIRPLANE = ["airplane mode", "aeroplane mode", "flight mode", "plane mode"];
const MOBILE_DATA = ["mobile data", "data connection", "mobile internet"];
const ROAMING = ["data roaming", "international roaming"];
const SAVER = ["data saver", "data saving", "low data mode", "data restriction"];
const MODE = ["network mode", "preferred network", "network preference", "preferred network type"];
const APN = ["apn", "access point names", "apn configuration"];

/** What agents call the things on a phone, beyond the words of the tools' names. */
const SYNONYMS: Record<string, string[]> = {
  check_status_bar: ["signal bars", "bars", "icons", "signal", "service", "top of the screen", "notification bar"],
  check_network_status: [...AIRPLANE, ...MOBILE_DATA, "roaming", "network", "mobile network", "connection status"],
  check_network_mode_preference: MODE.slice(1),
  run_speed_test: ["speed", "speedtest", "mobile data", "internet", "browsing", "web page", "website", "browser"],
  check_sim_status: ["sim", "sim card"],
  check_data_restriction_status: SAVER,
  check_apn_settings: [...APN, "mmsc"],
  check_wifi_status: ["wifi"],
  check_wifi_calling_status: ["wifi calling"],
  check_vpn_status: ["vpn", "vpn connection"],
  check_app_permissions: ["permissions", "storage access", "sms access"],
  can_send_mms: ["mms", "mms message", "picture message", "picture messaging", "picture", "multimedia message"],
  check_payment_request: ["payment", "bill request"],
  toggle_airplane_mode: AIRPLANE,
  toggle_data: MOBILE_DATA,
  toggle_roaming: ROAMING,
  toggle_data_saver_mode: SAVER,
  set_network_mode_preference: [...MODE, "mobile network", "lte", "automatic", "auto"],
  reset_apn_settings: APN,
  reboot_device: ["tablet", "ipad", "smartwatch", "the watch"],
  reseat_sim_card: ["sim", "sim tray"],
  connect_vpn: ["vpn connection"],
  disconnect_vpn: ["vpn connection", "vpn app", "vpn service"],
  grant_app_permission: ["update permissions", "storage access", "sms access", "messages app"],
  make_payment: ["payment request", "request", "overdue bill", "outstanding balance", "overdue amount", "invoice"],
};

export const withSynonyms = (tool: Tool): Tool => ({ ...tool, askedAs: SYNONYMS[tool.name] });
