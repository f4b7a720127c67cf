import { Liquid, type LiquidOptions } from "liquidjs";

/** Without a locale, Liquid asks for the host's, which loads megabytes of Unicode tables into an idle process. */
export function liquidWith(options: LiquidOptions): Liquid {
  return new Liquid({ locale: "en", ...options });
}
