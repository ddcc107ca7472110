// When the next session opens, and a reminder of it.

/**
 * Midnight where the participant is, so many days after a session ended.
 * @param {number} ended
 * @param {number} days
 */
export function opening(ended, days) {
  const day = new Date(ended);
  return new Date(day.getFullYear(), day.getMonth(), day.getDate() + days);
}

/**
 * An iCalendar file (RFC 5545) with one event that lasts the day, as an address to download.
 * @param {Date} day
 * @param {string} title
 * @param {string} link
 */
export function reminder(day, title, link) {
  const digits = (/** @type {Date} */ time) => time.toISOString().replace(/[-:]|\.\d+/g, "");
  const date = digits(new Date(Date.UTC(day.getFullYear(), day.getMonth(), day.getDate()))).slice(
    0,
    8,
  );
  const text = (/** @type {string} */ own) =>
    own.replace(/[\\;,]/g, "\\$&").replace(/\r\n?|\n/g, "\\n");
  const lines = [
    ...["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Kinesig//Study//EN", "BEGIN:VEVENT"],
    ...[
      `UID:${date}-${Date.now()}@kinesig`,
      `DTSTAMP:${digits(new Date())}`,
      `DTSTART;VALUE=DATE:${date}`,
    ],
    ...[`SUMMARY:${text(title)}`, `DESCRIPTION:${text(link)}`, "CLASS:PRIVATE"],
    ...[
      "BEGIN:VALARM",
      "ACTION:DISPLAY",
      `DESCRIPTION:${text(title)}`,
      "TRIGGER:PT10H",
      "END:VALARM",
    ],
    ...["END:VEVENT", "END:VCALENDAR"],
  ];
  // A line may have 75 bytes, and a character up to four.
  const folded = lines.map((line) => line.match(/[ -~]{1,74}|.{1,18}/gu)?.join("\r\n "));
  return URL.createObjectURL(new Blob([folded.join("\r\n") + "\r\n"], { type: "text/calendar" }));
}
