package jsrt_test

import (
	"strings"
	"testing"
)

// localeGrid prints one line for each locale with each set of options.
const localeGrid = `
const locales = "en-US en-GB en-CA en-AU en-IN cs da de-DE de-CH es fr id it ja lt nb nl pl pt-BR ru sv tr uk zh-CN".split(" ");
const cross = (...lists) => lists.reduce((all, list) => all.flatMap((a) => list.map((b) => ({ ...a, ...b }))), [{}]);
const n = "numeric", two = "2-digit";
const dateOptions = [
	...cross(
		[{}, { year: n, month: n, day: n }, { year: n, month: two, day: two }, { year: two, month: two, day: two }, { month: n, day: n },
			{ month: two, day: two }, { month: "short", day: n }, { month: "short", day: two, year: n }, { weekday: "long" }, { weekday: "short", day: n },
			{ weekday: "short", month: "short", day: n }, { weekday: "long", month: "long", day: n, year: n }, { month: "long", year: n }, { month: "long" }, { year: n }],
		[{}, { hour: n, minute: n, second: n }, { hour: two, minute: two }, { hour: two, minute: two, second: two }, { hour: n, minute: two }, { hour: n }, { minute: two, second: two }],
		[{}, { hour12: false }, { hour12: true }, { hourCycle: "h24" }]),
	...cross([{}, ...["short", "medium", "long", "full"].map((dateStyle) => ({ dateStyle }))], [{}, ...["short", "medium", "long", "full"].map((timeStyle) => ({ timeStyle }))]),
	...cross(["UTC", "America/Denver", "Asia/Kolkata"].map((timeZone) => ({ timeZone })), ["short", "long", "shortOffset", "longOffset"].map((timeZoneName) => ({ timeZoneName }))),
	{ era: "short" }, { calendar: "buddhist" },
];
const numberOptions = cross(
	[{}, { style: "percent" }, { style: "currency", currency: "USD" }, { style: "currency", currency: "JPY" }, { style: "currency", currency: "CHF" },
		{ style: "currency", currency: "ILS" }, { style: "unit", unit: "byte" }, { notation: "compact" }, { notation: "scientific" }],
	[{}, { maximumFractionDigits: 1 }, { minimumFractionDigits: 2 }, { useGrouping: false }, { signDisplay: "exceptZero" }, { maximumSignificantDigits: 2 }, { roundingMode: "floor" }]);
function print(type, locale, options, values) {
	let text = "refused";
	try { text = values.map(new Intl[type](locale, options).format).join("|"); } catch (error) { if (error.code !== "ERR_NEEDS_NODE") throw error; }
	console.log(locale, JSON.stringify(options), text);
}
for (const locale of locales) {
	// Other locales refuse all but figures, so a sample of the rest is enough for them.
	const worthTrying = (o, i) => locale === "en-US" || i % 23 === 0 || (o.year === n || !(o.year ?? o.month ?? o.weekday)) && !(o.weekday || o.hourCycle || o.hour12 || o.style);
	for (const options of dateOptions.filter(worthTrying)) print("DateTimeFormat", locale, { timeZone: "UTC", ...options }, [Date.UTC(2026, 2, 4, 0, 5, 9), Date.UTC(2025, 8, 24, 17, 45)]);
	for (const options of numberOptions.filter(worthTrying)) print("NumberFormat", locale, options, [0, -0.0004, 1234.5, -9876543.219]);
}`

func TestIntlWritesWhatNodeDoesOrRefuses(t *testing.T) {
	want, code := onNode(t, library(`if (!process.versions.cldr.startsWith("48.")) process.exit(3);`+localeGrid))
	if code == 3 {
		t.Skip("the table is that of CLDR 48")
	}
	got, _ := onEmbedded(t, library(localeGrid))
	wantLines, gotLines := strings.Split(want, "\n"), strings.Split(got, "\n")
	if len(gotLines) != len(wantLines) {
		t.Fatalf("%d lines, want %d: %s", len(gotLines), len(wantLines), got[max(0, len(got)-500):])
	}
	// Before version 22, Node follows an older edition of the standard for hour12.
	_, oldNode := onNode(t, library(`process.exit(parseInt(process.versions.node) < 22 ? 1 : 0);`))
	written := 0
	for i, line := range gotLines {
		if strings.HasSuffix(line, " refused") || oldNode != 0 && strings.Contains(line, `"hour12"`) {
			continue
		}
		if written++; line != wantLines[i] {
			t.Errorf("got  %q\nwant %q", line, wantLines[i])
		}
	}
	if written < len(gotLines)/8 {
		t.Errorf("only %d of %d were written", written, len(gotLines))
	}
}

func TestTheUsersLocaleIsFollowedAsFarAsItIsKnown(t *testing.T) {
	t.Setenv("LC_ALL", "de_DE.UTF-8")
	got, code := onEmbedded(t, library(`const day = new Date(2026, 2, 4);
		console.log(day.toLocaleDateString(), (1234.5).toLocaleString(), day.toLocaleDateString(undefined, { month: "long" }));`))
	expect(t, got, code, "4.3.2026 1.234,5 March\n")
}
