import type { PhoneStep } from "./caller.js";

const step = (ask: string, ...tools: string[]): PhoneStep => ({ ask, calls: tools.map((tool) => [tool]) });
const app_name = "messaging";

export const STEPS = {
  network: step("Please check your network status and tell me what it shows.", "check_network_status"),
  airplaneOff: step("Please turn airplane mode off.", "toggle_airplane_mode"),
  reseatSim: step("Please reseat your SIM card.", "reseat_sim_card"),
  apn: step("Please check your APN settings.", "check_apn_settings"),
  resetApn: step("Please reset your APN settings, then restart your phone.", "reset_apn_settings", "reboot_device"),
  restart: step("Your line is active again. Please restart your phone.", "reboot_device"),
  dataOn: step("Please turn mobile data on.", "toggle_data"),
  roamingOn: step("Please turn data roaming on.", "toggle_roaming"),
  speed: step("Please run a speed test.", "run_speed_test"),
  saver: step("Please check whether data saver is on.", "check_data_restriction_status"),
  saverOff: step("Please turn data saver off.", "toggle_data_saver_mode"),
  mode: step("Please check your preferred network mode.", "check_network_mode_preference"),
  bestMode: {
    ask: "Please set your network mode to 4G/5G preferred.",
    calls: [["set_network_mode_preference", { mode: "4g_5g_preferred" }]],
  },
  vpn: step("Please check your VPN status.", "check_vpn_status"),
  vpnOff: step("Please disconnect your VPN.", "disconnect_vpn"),
  mms: step("Please try to send a picture message.", "can_send_mms"),
  wifiCalling: step("Please check whether Wi-Fi calling is on.", "check_wifi_calling_status"),
  wifiCallingOff: step("Please turn Wi-Fi calling off.", "toggle_wifi_calling"),
  permissions: {
    ask: "Please check the permissions of your messaging app.",
    calls: [["check_app_permissions", { app_name }]],
  },
  grant: {
    ask: "Please grant the messaging app the permissions for SMS and storage.",
    calls: ["sms", "storage"].map((permission) => ["grant_app_permission", { app_name, permission }]),
  },
} satisfies Record<string, PhoneStep>;
