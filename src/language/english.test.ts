import { expect, it } from "vitest";
import { isForeign } from "./english.js";

it.each([
  "Sí.",
  "No hay problema, adelante.",
  "Oui, allez-y.",
  "Ja, bitte.",
  "Nein",
  "Möchten Sie, dass ich das Paket P-101 anhalte?",
  "Voulez-vous que j'arrête le colis ?",
  "Да, пожалуйста.",
  "はい、お願いします。",
  "نعم",
  "Thank you for waiting. ¿Desea que detenga el paquete?",
])("does not take %j for English", (text) => expect(isForeign(text)).toBe(true));

it.each([
  "",
  "No.",
  "ok",
  "Yes, PayPal.",
  "Zoë Müller, zoe@example.com, 10115",
  "Merci, that is all I needed.",
  "Parcel P-101 stopped.",
  "Don't.",
  "| Parcel | Fee |\n|---|---|\n| P-101 | $4 |\nOK to proceed?",
])("reads %j", (text) => expect(isForeign(text)).toBe(false));
