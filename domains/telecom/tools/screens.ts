import type { Db } from "../../../src/define.js";
import { thePhone } from "../handset.js";

export const onOff = (on: boolean): string => (on ? "on" : "off");

export function statusBar(db: Db): string {
  const phone = thePhone.get(db);
  const { network_signal_strength: signal, network_technology_connected: technology } = phone;
  const dataShown = phone.data_enabled && technology !== "none";
  const cellular = [
    signal === "none" ? "no signal" : `${signal} signal`,
    technology !== "none" && technology,
    dataShown ? "data" : "no data",
    dataShown && phone.data_saver_mode && "data saver",
  ];
  const icons = [
    ...(phone.airplane_mode ? ["airplane mode"] : cellular),
    phone.wifi_enabled && phone.wifi_connected && `Wi-Fi ${phone.wifi_ssid ?? ""}`.trim(),
    phone.vpn_connected && "VPN",
    `battery ${phone.battery_level}%`,
  ];
  return `Status bar: ${icons.filter(Boolean).join(" | ")}`;
}

export const noSuchApp = (name: string): string => `No app named "${name}" is installed.`;
