// Numbers, dates and names as people read them.

const NOTHING = "–";

const formatter = (options) => {
  const { format } = new Intl.NumberFormat("en", { signDisplay: "negative", ...options });
  return (value) => (value == null ? NOTHING : format(value).replace("-", "−"));
};

export const whole = formatter({ maximumFractionDigits: 0 });
export const decimal = formatter({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
export const precise = formatter({ minimumFractionDigits: 3, maximumFractionDigits: 3 });
export const rounded = formatter({ maximumSignificantDigits: 2 });
export const percent = formatter({ style: "percent" });
export const share = formatter({ style: "percent", maximumSignificantDigits: 2 });

/** Below this false discovery rate, a difference or a trend is called clear. */
export const isClear = ({ q }) => q != null && q < 0.05;

export const times = (ratio) => `×${rounded(ratio)}`;
export const probability = (value) => (value != null && value < 0.001 ? "< 0.001" : rounded(value));
export const between = ([low, high], format) => `${format(low)}–${format(high)}`;
export const fromTo = (ends, format) => ends.map(format).join(" to "); // where a dash could be read as a minus
export const counted = (count, one, many = `${one}s`) => `${whole(count)} ${count === 1 ? one : many}`;
export const voicesClaim = (voices) => `${counted(voices, "voice claims", "voices claim")} that`;
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

/** The API's times are in UTC, with or without saying so. */
export const instant = (time) =>
  new Date(/(Z|[+-]\d\d:\d\d)$/.test(time) || time.length <= 10 ? time : `${time}Z`);

export function day(time) {
  return time ? instant(time).toLocaleDateString("en-GB", { dateStyle: "medium", timeZone: "UTC" }) : NOTHING;
}

export const month = (period) =>
  period
    ? instant(period).toLocaleDateString("en-GB", { month: "short", year: "numeric", timeZone: "UTC" })
    : NOTHING;

export const community = ({ platform, community }) =>
  community ? `${platform === "reddit" ? "r/" : ""}${community}` : platform;

/** A post's address comes from its file, so it may be anything, `javascript:` included. */
export const webAddress = (url) => (/^https?:\/\//i.test(url ?? "") ? url : null);
